//! Every command's flags, positionals, choices and environment variables, as its help lists them.

use std::collections::BTreeMap;

use regex::Regex;
use serde_json::{Value, json};

use super::arguments::narrowings;
use super::fixture::Release;
use super::shape::assert_none;
use crate::support::Sandbox;

const FILE: &str = "flags.json";

/// Stores each command's arguments as a JSON Schema, so that they are compared as a tool's are.
pub fn record(release: &Release) {
    release.save(FILE, &current_commands());
}

fn current_commands() -> BTreeMap<String, Value> {
    let sandbox = Sandbox::new();
    let mut commands = BTreeMap::new();
    let mut waiting = vec!["pitfall".to_owned()];
    while let Some(command) = waiting.pop() {
        let args: Vec<&str> = command.split(' ').skip(1).chain(["-h"]).collect();
        let help = sandbox.run(&args).exits(0).out;
        for name in subcommands(&help) {
            waiting.push(format!("{command} {name}"));
        }
        commands.insert(command, schema_of(&help));
    }
    commands
}

fn subcommands(help: &str) -> Vec<&str> {
    // The top-level help has several lists, each under a heading such as "Commands for anyone:".
    let listings = help.split("\nCommands").skip(1);
    listings
        .flat_map(|listing| listing.lines().skip(1).take_while(|line| !line.is_empty()))
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect()
}

/// Positionals are named by their place, since a caller never sees their names.
fn schema_of(help: &str) -> Value {
    // A description may be on the lines below its argument.
    let help = Regex::new(r"\n {8,}").unwrap().replace_all(help, "  ");
    let usage = help
        .lines()
        .find(|line| line.starts_with("Usage:"))
        .unwrap();
    let option = Regex::new(r"^ +(?:(?<short>-\w), )?(?<long>--[\w-]+)(?<value> <\S+>)?").unwrap();
    let positional = Regex::new(r"^  (?<bracket>[<\[])\S+[>\]](?<repeats>\.\.\.)?").unwrap();

    let mut properties = BTreeMap::new();
    let mut required = Vec::new();
    let mut place = 0;
    for line in help.lines() {
        if let Some(found) = option.captures(line) {
            let long = &found["long"];
            let property = property_of(line, found.name("value").is_some());
            if let Some(short) = found.name("short") {
                properties.insert(format!("{long} as {}", short.as_str()), json!({}));
            }
            if let Some(variable) = annotation(line, "env") {
                properties.insert(
                    format!("{long} from {}", variable.trim_end_matches('=')),
                    json!({}),
                );
            }
            if usage.split(' ').any(|word| word == long) {
                required.push(long.to_owned());
            }
            properties.insert(long.to_owned(), property);
        } else if let Some(found) = positional.captures(line) {
            place += 1;
            let name = format!("argument {place}");
            if found.name("repeats").is_some() {
                properties.insert(format!("{name} repeated"), json!({}));
            }
            if &found["bracket"] == "<" {
                required.push(name.clone());
            }
            properties.insert(name, property_of(line, true));
        }
    }
    json!({"required": required, "properties": properties})
}

fn property_of(line: &str, takes_value: bool) -> Value {
    let mut property = json!({"type": if takes_value { "string" } else { "boolean" }});
    if let Some(choices) = annotation(line, "possible values") {
        property["enum"] = choices.split(", ").collect();
    }
    property
}

/// The text of `[name: text]`.
fn annotation<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = line.split_once(&format!("[{name}: "))?;
    rest.split(']').next()
}

#[test]
fn every_command_still_takes_its_arguments() {
    let current = current_commands();
    for release in Release::all() {
        let recorded: BTreeMap<String, Value> = release.load(FILE);
        let mut breaks = Vec::new();
        for (command, schema) in &recorded {
            breaks.extend(narrowings(
                command,
                schema,
                current.get(command).unwrap_or(&Value::Null),
            ));
        }
        assert_none(
            format!("command lines of {release} would be refused"),
            &breaks,
        );
    }
}
