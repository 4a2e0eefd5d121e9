//! A sentence-embedding model of the BERT family, from Hugging Face or from a folder.

mod download;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config};
use tokenizers::{Tokenizer, TruncationParams};

use crate::base::digest;

const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";
const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// How much of a text the model reads.
const MAX_TOKENS: usize = 256;
/// Far more text than that many tokens take. Cutting here spares tokenising a whole log.
const MAX_TEXT_BYTES: usize = 16 * MAX_TOKENS;

/// A model's identity covers `SAMPLE_BYTES` of every `SAMPLE_STRIDE` of its weights. Every weight
/// changes in training, so a sample tells two models apart as well as the whole file would.
const SAMPLE_BYTES: usize = 64;
const SAMPLE_STRIDE: usize = 1 << 16;
const IDENTITY_DIGITS: usize = 16;

/// A loaded model, which turns a text into a vector.
pub struct Model {
    bert: BertModel,
    tokenizer: Tokenizer,
    /// The name with a digest of the files, so that vectors of two models never mix.
    pub identity: String,
}

/// The contents of a model's files.
struct Files {
    config: Vec<u8>,
    tokenizer: Vec<u8>,
    weights: Vec<u8>,
}

impl Model {
    /// Loads the model in the folder `name`, or else the one of that name on Hugging Face.
    pub fn load(name: &str, progress: &(dyn Fn(&str) + Sync)) -> Result<Self> {
        let folder = if Path::new(name).is_dir() {
            PathBuf::from(name)
        } else {
            download::into_cache(name, &FILES, progress)?
        };
        Self::parse(name, Files::read(&folder)?).with_context(|| {
            format!(
                "{} does not hold a usable BERT model; delete it to download it again, or name \
                 another",
                folder.display()
            )
        })
    }

    fn parse(name: &str, files: Files) -> Result<Self> {
        let identity = format!("{name}@{}", &files.digest()[..IDENTITY_DIGITS]);
        let config: Config = serde_json::from_slice(&files.config)?;
        let truncation = TruncationParams {
            max_length: MAX_TOKENS.min(config.max_position_embeddings),
            ..TruncationParams::default()
        };
        let mut tokenizer =
            Tokenizer::from_bytes(files.tokenizer).map_err(|error| anyhow!(error))?;
        tokenizer
            .with_padding(None)
            .with_truncation(Some(truncation))
            .map_err(|error| anyhow!(error))?;
        let weights =
            VarBuilder::from_buffered_safetensors(files.weights, DType::F32, &Device::Cpu)?;
        Ok(Self {
            bert: BertModel::load(weights, &config)?,
            tokenizer,
            identity,
        })
    }

    /// The vector of a text: the mean of its tokens' vectors, scaled to unit length.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
        let encoding = self
            .tokenizer
            .encode(text, true)
            .map_err(|error| anyhow!(error))?;
        let ids = Tensor::new(encoding.get_ids(), &Device::Cpu)?.unsqueeze(0)?;
        let token_vectors = self.bert.forward(&ids, &ids.zeros_like()?, None)?;
        let mean: Vec<f32> = token_vectors.mean(1)?.squeeze(0)?.to_vec1()?;
        let squares: f32 = mean.iter().map(|part| part * part).sum();
        let length = squares.sqrt().max(f32::MIN_POSITIVE);
        Ok(mean.into_iter().map(|part| part / length).collect())
    }
}

impl Files {
    fn read(folder: &Path) -> Result<Self> {
        Ok(Self {
            config: read_file(folder, CONFIG)?,
            tokenizer: read_file(folder, TOKENIZER)?,
            weights: read_file(folder, WEIGHTS)?,
        })
    }

    /// A digest of the configuration, a sample of the weights and the tokenizer's size.
    fn digest(&self) -> String {
        let mut bytes = self.config.clone();
        for chunk in self.weights.chunks(SAMPLE_STRIDE) {
            bytes.extend(chunk.iter().take(SAMPLE_BYTES));
        }
        bytes.extend(self.tokenizer.len().to_le_bytes());
        digest::hex(bytes)
    }
}

fn read_file(folder: &Path, file: &str) -> Result<Vec<u8>> {
    std::fs::read(folder.join(file)).with_context(|| {
        format!(
            "{} has no {file}; a model's folder needs {}",
            folder.display(),
            FILES.join(", ")
        )
    })
}
