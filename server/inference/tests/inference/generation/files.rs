//! Models that cannot be loaded say why.

use std::path::Path;
use std::sync::Arc;

use blindpair_inference::files::is_hub_name;
use blindpair_inference::generation::Generator;
use tempfile::TempDir;

use super::{fixture, open};

fn copy_with(file: &str, change: impl FnOnce(Vec<u8>) -> Vec<u8>) -> TempDir {
    let folder = TempDir::new().unwrap();
    for entry in std::fs::read_dir(fixture("qwen3")).unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    let path = folder.path().join(file);
    std::fs::write(&path, change(std::fs::read(&path).unwrap())).unwrap();
    folder
}

#[track_caller]
fn assert_refused(path: &Path, words: &str) {
    let error = Generator::open(path.to_str().unwrap(), Arc::new(drop)).err().expect("the model loaded").to_string();
    assert!(error.contains(words), "{error}");
}

#[test]
fn a_configuration_that_cannot_be_run_is_named() {
    let changes = [
        (r#""model_type": "qwen3""#, r#""model_type": "gpt2""#, "through an endpoint"),
        (r#""rope_scaling": null"#, r#""rope_scaling": {"type": "yarn"}"#, "\"yarn\""),
        (r#""rope_scaling": null"#, r#""quantization_config": {}"#, "quantised for another program"),
        (r#""num_key_value_heads": 2"#, r#""num_key_value_heads": 0"#, "0 key heads"),
        (r#""num_key_value_heads": 2"#, r#""num_key_value_heads": 4"#, "do not fit its configuration"),
        (r#""num_hidden_layers": 2"#, r#""num_hidden_layers": 3"#, "no tensor named model.layers.2"),
    ];
    for (old, new, words) in changes {
        let folder = copy_with("config.json", |bytes| String::from_utf8(bytes).unwrap().replace(old, new).into());
        assert_refused(folder.path(), words);
    }
}

#[test]
fn a_file_that_is_cut_short_is_named() {
    let halve = |bytes: Vec<u8>| bytes[..bytes.len() / 2].to_vec();
    assert_refused(
        copy_with("model.safetensors", halve).path(),
        "cannot read model.safetensors: the file is cut short",
    );
    assert_refused(&copy_with("model.gguf", halve).path().join("model.gguf"), "cut short");
    assert_refused(&Path::new(&fixture("qwen3")).join("config.json"), "as a GGUF file");
    assert_refused(Path::new("./no/such/folder"), "there is no model");
}

#[test]
fn a_folders_revision_follows_its_weights() {
    let revision = |folder: &TempDir| open(folder.path().to_str().unwrap()).revision().to_owned();
    let changed = copy_with("model.safetensors", |mut bytes| {
        bytes[20_000] ^= 1;
        bytes
    });
    assert_eq!(revision(&copy_with("model.safetensors", |bytes| bytes)), open(&fixture("qwen3")).revision());
    assert_ne!(revision(&changed), open(&fixture("qwen3")).revision());
}

#[test]
fn no_path_passes_for_a_hub_name() {
    for name in ["gpt2", "Qwen/Qwen3-0.6B", "owner/model@v1.0", "owner/model-GGUF/model.Q4_K_M.gguf"] {
        assert!(is_hub_name(name), "{name}");
    }
    for name in ["", "src", "src/files", "/etc", "../model", "./model", "~/model", "a/b/c", "a/..", "C:\\a", "a/b@../c"]
    {
        assert!(!is_hub_name(name), "{name}");
    }
}
