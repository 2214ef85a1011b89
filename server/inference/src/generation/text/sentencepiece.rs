//! Tokenizers from a SentencePiece vocabulary, for models that have no `tokenizer.json`, as many mT5s do not.

use std::cmp::Reverse;

use prost::Message;
use serde_json::{Value, json};
use tokenizers::models::bpe::{BPE, Vocab};
use tokenizers::models::unigram::Unigram;
use tokenizers::normalizers::replace::ReplacePattern;
use tokenizers::normalizers::{Precompiled, Prepend, Replace, Sequence};
use tokenizers::pre_tokenizers::metaspace::Metaspace;
use tokenizers::processors::template::TemplateProcessing;
use tokenizers::{AddedToken, Result, Tokenizer};

use crate::files::{self, ModelFiles};

const UNKNOWN: i32 = 2;
const CONTROL: i32 = 3;
const USER_DEFINED: i32 = 4;

/// The fields that we need of `sentencepiece_model.proto`.
#[derive(Message)]
struct ModelProto {
    #[prost(message, repeated, tag = "1")]
    pieces: Vec<Piece>,
    #[prost(message, optional, tag = "3")]
    normalizer: Option<NormalizerSpec>,
}

#[derive(Message)]
struct NormalizerSpec {
    #[prost(bytes = "vec", tag = "2")]
    character_map: Vec<u8>,
}

/// GGUF numbers the kinds of token in the same way.
#[derive(Message)]
pub struct Piece {
    #[prost(string, tag = "1")]
    pub text: String,
    #[prost(float, tag = "2")]
    pub score: f32,
    #[prost(int32, tag = "3")]
    pub kind: i32,
}

/// `None` for a model that has a `tokenizer.json`, or no SentencePiece file either.
pub fn from_files(files: &ModelFiles) -> files::Result<Option<Tokenizer>> {
    let Some(path) = files.first_of(&["tokenizer.json", "spiece.model", "tokenizer.model"], true)? else {
        return Ok(None);
    };
    if path.ends_with("tokenizer.json") {
        return Ok(None);
    }
    let read = || {
        let model = ModelProto::decode(&*std::fs::read(&path)?)?;
        if path.ends_with("spiece.model") {
            return t5_tokenizer(model);
        }
        let mut tokenizer = llama_tokenizer(&model.pieces, true)?;
        surround(&mut tokenizer, Some("<s>"), None)?;
        Ok(tokenizer)
    };
    read().map(Some).map_err(|cause| files.damaged("its SentencePiece model", cause))
}

fn t5_tokenizer(model: ModelProto) -> Result<Tokenizer> {
    let unknown = model.pieces.iter().position(|piece| piece.kind == UNKNOWN);
    let scores = model.pieces.iter().map(|piece| (piece.text.clone(), piece.score.into())).collect();
    let has_bytes = model.pieces.iter().any(|piece| piece.text == "<0x00>");
    let mut tokenizer = Tokenizer::new(Unigram::from(scores, unknown, has_bytes)?);
    let replace = |pattern: &str, with| Replace::new(ReplacePattern::Regex(pattern.into()), with);
    let mut steps = vec![replace(" {2,}", " ")?.into(), replace(r"\A | \z", "")?.into()];
    if let Some(spec) = model.normalizer.filter(|spec| !spec.character_map.is_empty()) {
        steps.insert(0, Precompiled::from(&spec.character_map)?.into());
    }
    tokenizer.with_normalizer(Some(Sequence::new(steps)))?.with_pre_tokenizer(Some(Metaspace::default()));
    finish(&mut tokenizer, &model.pieces, true)?;
    surround(&mut tokenizer, None, Some("</s>"))?;
    Ok(tokenizer)
}

/// SentencePiece joins the neighbours whose union scores best, which is BPE with a merge for each way to split a piece.
pub fn llama_tokenizer(pieces: &[Piece], leading_space: bool) -> Result<Tokenizer> {
    let vocabulary = numbered(pieces);
    let mut ranked: Vec<&Piece> = pieces.iter().collect();
    ranked.sort_by(|first, second| second.score.total_cmp(&first.score));
    let mut merges = Vec::new();
    for piece in ranked {
        let splits = piece.text.char_indices().skip(1).map(|(at, _)| piece.text.split_at(at));
        let mut known: Vec<_> =
            splits.filter(|(left, right)| vocabulary.contains_key(*left) && vocabulary.contains_key(*right)).collect();
        known.sort_by_key(|(left, _)| Reverse(left.len()));
        merges.extend(known.into_iter().map(|(left, right)| (left.to_owned(), right.to_owned())));
    }
    let mut tokenizer =
        Tokenizer::new(BPE::builder().vocab_and_merges(vocabulary, merges).byte_fallback(true).build()?);
    let mut steps = vec![Replace::new(" ", "▁")?.into()];
    if leading_space {
        steps.insert(0, Prepend::new("▁".into()).into());
    }
    tokenizer.with_normalizer(Some(Sequence::new(steps)))?;
    finish(&mut tokenizer, pieces, leading_space)?;
    Ok(tokenizer)
}

fn finish(tokenizer: &mut Tokenizer, pieces: &[Piece], leading_space: bool) -> Result<()> {
    let steps: Value = json!({ "type": "Sequence", "decoders": [
        { "type": "Replace", "pattern": { "String": "▁" }, "content": " " },
        { "type": "ByteFallback" },
        { "type": "Fuse" },
        { "type": "Strip", "content": " ", "start": u8::from(leading_space), "stop": 0 },
    ]});
    tokenizer.with_decoder(Some(serde_json::from_value::<tokenizers::DecoderWrapper>(steps)?));
    add_whole_tokens(tokenizer, pieces)
}

pub fn numbered(pieces: &[Piece]) -> Vocab {
    pieces.iter().map(|piece| piece.text.clone()).zip(0..).collect()
}

/// The tokens that are matched whole in a text, before it is split.
pub fn add_whole_tokens(tokenizer: &mut Tokenizer, pieces: &[Piece]) -> Result<()> {
    let whole = pieces.iter().filter(|piece| [UNKNOWN, CONTROL, USER_DEFINED].contains(&piece.kind));
    let added = whole.map(|piece| AddedToken::from(&piece.text, piece.kind != USER_DEFINED).normalized(false));
    tokenizer.add_tokens(added).map(drop)
}

/// Makes the tokenizer put these tokens around a text.
pub fn surround(tokenizer: &mut Tokenizer, start: Option<&str>, end: Option<&str>) -> Result<()> {
    let id = |text: &str| tokenizer.token_to_id(text).ok_or_else(|| format!("the vocabulary has no {text}"));
    let specials = start.iter().chain(&end).map(|text| Ok((*text, id(text)?))).collect::<Result<Vec<_>>>()?;
    let parts: Vec<&str> = start.into_iter().chain(["$A"]).chain(end).collect();
    tokenizer
        .with_post_processor(Some(TemplateProcessing::builder().try_single(parts)?.special_tokens(specials).build()?));
    Ok(())
}
