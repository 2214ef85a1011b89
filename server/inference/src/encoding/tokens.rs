//! From text to token ids.

use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::processors::bert::BertProcessing;
use tokenizers::{Encoding, Tokenizer, TruncationParams};

use super::config::{Config, Family};
use crate::files::{ModelFiles, Notify, Result};

/// Every XLM-R has this vocabulary, and the older ones have no `tokenizer.json` of their own.
const XLM_R: (&str, usize) = ("FacebookAI/xlm-roberta-base", 250_002);

/// One input, with its start and end tokens.
pub struct Sequence {
    pub ids: Vec<u32>,
    /// 1 for the tokens of a pair's second text, in the families that mark them.
    pub segments: Vec<u32>,
}

impl From<Encoding> for Sequence {
    fn from(encoding: Encoding) -> Self {
        Self { ids: encoding.get_ids().to_vec(), segments: encoding.get_type_ids().to_vec() }
    }
}

/// The model's tokenizer, which cuts its input at `limit` tokens.
pub fn tokenizer(files: &ModelFiles, config: &Config, limit: Option<usize>, notify: Notify) -> Result<Tokenizer> {
    let mut tokenizer = match config.model_type {
        _ if files.optional_path("tokenizer.json")?.is_some() => files.tokenizer()?,
        Family::Roberta if config.vocab_size == XLM_R.1 => ModelFiles::open(XLM_R.0, notify)?.tokenizer()?,
        Family::Bert | Family::DistilBert => word_pieces(files)?,
        _ => files.tokenizer()?,
    };
    tokenizer.with_truncation(limit.map(|max_length| TruncationParams { max_length, ..Default::default() }))?;
    if tokenizer.encode("", true)?.len() != 2 {
        return Err(files.unsupported("its tokenizer must add a start and an end token"));
    }
    Ok(tokenizer)
}

/// Older BERTs have only `vocab.txt`.
fn word_pieces(files: &ModelFiles) -> Result<Tokenizer> {
    let settings = files.optional_json::<serde_json::Value>("tokenizer_config.json")?.unwrap_or_default();
    let lower_case = settings["do_lower_case"].as_bool().unwrap_or(true);
    let mut tokenizer = Tokenizer::new(WordPiece::from_file(&files.path("vocab.txt")?.to_string_lossy()).build()?);
    let [end, start] = ["[SEP]", "[CLS]"].map(|token| Some((token.to_owned(), tokenizer.token_to_id(token)?)));
    let (end, start) = end.zip(start).ok_or_else(|| files.damaged("vocab.txt", "it lacks [CLS] or [SEP]"))?;
    tokenizer.with_normalizer(Some(BertNormalizer::new(
        true,
        true,
        settings["strip_accents"].as_bool(),
        lower_case,
    )))?;
    tokenizer.with_pre_tokenizer(Some(BertPreTokenizer)).with_post_processor(Some(BertProcessing::new(end, start)));
    Ok(tokenizer)
}
