//! A sentence-embedding model of the BERT family, from Hugging Face or from a folder.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use candle_core::{DType, Device, Tensor};
use candle_transformers::models::bert::{BertModel, Config};
use tokenizers::{Tokenizer, TruncationParams};

use crate::base::{digest, http};

const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
const MAX_TOKENS: usize = 256;

pub struct Model {
    bert: BertModel,
    tokenizer: Tokenizer,
    /// The name with a digest of the files, so that vectors of two models never mix.
    pub identity: String,
}

impl Model {
    pub fn load(name: &str, progress: &(dyn Fn(&str) + Sync)) -> Result<Self> {
        let folder = if Path::new(name).is_dir() {
            PathBuf::from(name)
        } else {
            download(name, progress)?
        };
        let read = |file: &str| {
            std::fs::read(folder.join(file)).with_context(|| {
                format!(
                    "{} has no {file}; a model's folder needs {}",
                    folder.display(),
                    FILES.join(", ")
                )
            })
        };
        let (config, tokenizer, weights) = (read(FILES[0])?, read(FILES[1])?, read(FILES[2])?);
        // Every weight changes in training, so a sample tells two models apart as well as all 90 MB would.
        let sample: Vec<u8> = weights
            .chunks(1 << 16)
            .flat_map(|chunk| &chunk[..chunk.len().min(64)])
            .copied()
            .collect();
        let identity = format!(
            "{name}@{}",
            &digest::hex([&config[..], &sample, &tokenizer.len().to_le_bytes()].concat())[..16]
        );
        let build = || -> Result<Self> {
            let config: Config = serde_json::from_slice(&config)?;
            let mut tokenizer = Tokenizer::from_bytes(tokenizer).map_err(|error| anyhow!(error))?;
            let truncation = TruncationParams {
                max_length: MAX_TOKENS.min(config.max_position_embeddings),
                ..Default::default()
            };
            tokenizer
                .with_padding(None)
                .with_truncation(Some(truncation))
                .map_err(|error| anyhow!(error))?;
            let weights = candle_nn::VarBuilder::from_buffered_safetensors(
                weights,
                DType::F32,
                &Device::Cpu,
            )?;
            Ok(Self {
                bert: BertModel::load(weights, &config)?,
                tokenizer,
                identity,
            })
        };
        build().with_context(|| format!("{} does not hold a usable BERT model; delete it to download it again, or name another", folder.display()))
    }

    /// The mean of the token vectors, at unit length.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let encoding = self
            .tokenizer
            .encode(&text[..text.floor_char_boundary(16 * MAX_TOKENS)], true)
            .map_err(|error| anyhow!(error))?;
        let ids = Tensor::new(encoding.get_ids(), &Device::Cpu)?.unsqueeze(0)?;
        let mean: Vec<f32> = self
            .bert
            .forward(&ids, &ids.zeros_like()?, None)?
            .mean(1)?
            .squeeze(0)?
            .to_vec1()?;
        let length = mean
            .iter()
            .map(|part| part * part)
            .sum::<f32>()
            .sqrt()
            .max(f32::MIN_POSITIVE);
        Ok(mean.into_iter().map(|part| part / length).collect())
    }
}

fn download(name: &str, progress: &(dyn Fn(&str) + Sync)) -> Result<PathBuf> {
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    ensure!(
        name.split_once('/')
            .is_some_and(|(owner, model)| is_name(owner) && is_name(model)),
        "`{name}` is neither a folder nor an OWNER/NAME on Hugging Face"
    );
    let folder = http::cache_folder(&format!("models/{name}"))?;
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
    for file in FILES
        .into_iter()
        .filter(|file| !folder.join(file).is_file())
    {
        let save = || -> Result<()> {
            progress(&format!("Downloading {name}/{file}"));
            let response = http::agent(Duration::from_secs(3600))
                .get(format!(
                    "{}/{name}/resolve/main/{file}",
                    hub.trim_end_matches('/')
                ))
                .call()?;
            let (mut body, mut partial, mut megabytes) = (
                response.into_body().into_reader(),
                tempfile::NamedTempFile::new_in(&folder)?,
                0,
            );
            while std::io::copy(&mut body.by_ref().take(20 << 20), &mut partial)? == 20 << 20 {
                megabytes += 20;
                progress(&format!("  {megabytes} MiB"));
            }
            partial.flush()?;
            partial.persist(folder.join(file))?;
            Ok(())
        };
        save().with_context(|| {
            format!(
                "cannot download {file} of {name}; put {} in a folder and give it with --embedding-model, or use `bm25`",
                FILES.join(", ")
            )
        })?;
    }
    Ok(folder)
}
