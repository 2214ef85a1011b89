//! The tokenizer inside a GGUF file. candle's reader lacks SentencePiece, and splits unknown kinds wrongly in silence.

use tokenizers::models::bpe::BPE;
use tokenizers::normalizers::NFC;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::pre_tokenizers::sequence::Sequence;
use tokenizers::pre_tokenizers::split::{Split, SplitPattern};
use tokenizers::{SplitDelimiterBehavior, Tokenizer};

use super::sentencepiece::{Piece, add_whole_tokens, llama_tokenizer, numbered, surround};
use super::{ChatTemplate, Vocabulary};
use crate::files::Result;
use crate::generation::network::Gguf;

const GPT2: &str = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+";
const LLAMA3: &str = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+";
const QWEN2: &str =
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+";
const TEKKEN: &str = concat!(
    r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+|",
    r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*|",
    r"\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
);
const BLOOM: &str = r" ?[^(\s|.,!?…。，、।۔،)]+";
const DIGIT: &str = r"\p{N}";

/// Files often give only one of a model's end tokens.
const ENDS: [&str; 4] = ["<|im_end|>", "<|endoftext|>", "<|eot_id|>", "<|end_of_text|>"];

/// How a text is split into words, which a file gives only by name.
struct Splitting {
    patterns: &'static [&'static str],
    /// A word that is a token is not built from merges.
    whole_words: bool,
    adds_start: bool,
}

fn splitting(name: &str) -> Option<Splitting> {
    let (patterns, is_recent): (&[&str], _) = match name {
        "gpt-2" => (&[GPT2], false),
        "smollm" => (&[DIGIT, GPT2], false),
        "qwen2" | "deepseek-r1-qwen" => (&[QWEN2], false),
        "llama3" | "llama-v3" | "llama-bpe" => (&[LLAMA3], true),
        "tekken" => (&[TEKKEN], true),
        "bloom" | "poro-chat" => (&[BLOOM], false),
        "viking" => (&[BLOOM, DIGIT], false),
        _ => return None,
    };
    Some(Splitting { patterns, whole_words: is_recent, adds_start: is_recent })
}

impl Vocabulary {
    pub fn from_gguf(gguf: &Gguf) -> Result<Self> {
        let texts: Vec<String> = gguf.required("tokenizer.ggml.tokens")?;
        let scores: Vec<f32> = gguf.optional("tokenizer.ggml.scores").unwrap_or_default();
        let kinds: Vec<i32> = gguf.required("tokenizer.ggml.token_type")?;
        let scores = scores.into_iter().chain(std::iter::repeat(0.0));
        let pieces = texts.into_iter().zip(scores).zip(kinds).map(|((text, score), kind)| Piece { text, score, kind });
        let pieces: Vec<Piece> = pieces.collect();
        let (mut tokenizer, adds_start) = match &*gguf.required::<String>("tokenizer.ggml.model")? {
            "llama" => {
                (llama_tokenizer(&pieces, gguf.optional("tokenizer.ggml.add_space_prefix").unwrap_or(true))?, true)
            }
            "gpt2" => byte_level(gguf, &pieces)?,
            other => return Err(gguf.unsupported(format!("its tokenizer is of the kind {other:?}"))),
        };
        let id = |role: &str| gguf.optional::<u32>(&format!("tokenizer.ggml.{role}_token_id"));
        let text = |role: &str| Some(&*pieces.get(id(role)? as usize)?.text);
        if gguf.optional("tokenizer.ggml.add_bos_token").unwrap_or(adds_start) {
            surround(&mut tokenizer, text("bos"), None)?;
        }
        let template =
            |source| ChatTemplate::new(source, text("bos").unwrap_or_default(), text("eos").unwrap_or_default());
        let known_ends = ENDS.iter().filter_map(|text| tokenizer.token_to_id(text));
        let ends = ["eos", "eot"].into_iter().filter_map(id).chain(known_ends).collect();
        Ok(Self { chat: gguf.optional("tokenizer.chat_template").map(template), ends, tokenizer })
    }
}

/// Also says whether such a tokenizer adds a start token, for a file that does not.
fn byte_level(gguf: &Gguf, pieces: &[Piece]) -> Result<(Tokenizer, bool)> {
    let name: String = gguf.required("tokenizer.ggml.pre")?;
    let splitting = splitting(&name).ok_or_else(|| {
        gguf.unsupported(format!("its tokenizer splits words by the rule {name:?}. Run it through an endpoint"))
    })?;
    let merges: Vec<String> = gguf.required("tokenizer.ggml.merges")?;
    let merges =
        merges.iter().filter_map(|merge| merge.split_once(' ')).map(|(left, right)| (left.into(), right.into()));
    let model =
        BPE::builder().vocab_and_merges(numbered(pieces), merges.collect()).ignore_merges(splitting.whole_words);
    let mut tokenizer = Tokenizer::new(model.build()?);
    let mut steps = Vec::new();
    for &pattern in splitting.patterns {
        steps.push(Split::new(SplitPattern::Regex(pattern.into()), SplitDelimiterBehavior::Isolated, false)?.into());
    }
    let bytes = ByteLevel::new(false, false, false);
    steps.push(bytes.into());
    tokenizer.with_pre_tokenizer(Some(Sequence::new(steps))).with_decoder(Some(bytes));
    if splitting.patterns == [QWEN2] {
        tokenizer.with_normalizer(Some(NFC))?;
    }
    add_whole_tokens(&mut tokenizer, pieces)?;
    Ok((tokenizer, splitting.adds_start))
}
