//! Every test that drives the real binary, in one crate so that it links once.
//!
//! Ignored tests need the network, Node or the shared cases. `.ci/run` provides those and runs them.
#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed test")]

mod actions;
#[cfg(unix)]
mod application;
mod as_github;
mod bot;
mod bot_commands;
mod check;
mod cost;
mod doctor;
mod emulator;
mod folder;
mod formats;
mod git_layouts;
mod history;
mod hosts;
mod ingest;
mod install;
mod intake_policy;
mod layers;
mod life;
mod lifecycle;
mod loss;
#[cfg(unix)]
mod manual;
mod mcp;
mod merge_gate;
mod network;
mod openapi;
mod private_links;
mod publish;
mod redaction;
mod release;
#[cfg(target_os = "linux")]
mod reproduce;
mod robustness;
mod routing;
mod rules;
mod search;
mod serve;
mod served;
mod shared;
mod site;
mod support;
mod symptoms;
mod view;
mod writing;
