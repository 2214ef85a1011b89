//! Posts that the server has not yet acknowledged. They outlive the page in local storage.

use std::collections::VecDeque;

use leptos::prelude::window;
use web_sys::Storage;
use web_sys::js_sys::Date;

#[derive(Clone)]
pub struct Post {
    key: String,
    pub action: String,
    pub body: String,
}

pub struct Outbox {
    /// Each post has a key of its own under this, so that two tabs cannot overwrite each other's.
    prefix: String,
    posts: VecDeque<Post>,
}

/// A browser may forbid storage. Posts then last as long as the page.
pub fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

impl Outbox {
    pub fn load(page: &str) -> Self {
        let prefix = format!("{page} ");
        let mut posts = VecDeque::new();
        if let Some(storage) = storage() {
            let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok().flatten());
            for key in keys.filter(|key| key.starts_with(&prefix)) {
                let stored = storage.get_item(&key).ok().flatten().unwrap_or_default();
                if let Some((action, body)) = stored.split_once(' ') {
                    let place = posts.partition_point(|post: &Post| post.key < key);
                    posts.insert(place, Post { key, action: action.into(), body: body.into() });
                }
            }
        }
        Self { prefix, posts }
    }

    pub fn push(&mut self, action: String, body: String) {
        let key = format!("{}{}-{}", self.prefix, Date::now() as u64, self.posts.len());
        if let Some(storage) = storage() {
            _ = storage.set_item(&key, &format!("{action} {body}"));
        }
        self.posts.push_back(Post { key, action, body });
    }

    pub fn first(&self) -> Option<Post> {
        self.posts.front().cloned()
    }

    pub fn remove_first(&mut self) {
        if let (Some(post), Some(storage)) = (self.posts.pop_front(), storage()) {
            _ = storage.remove_item(&post.key);
        }
    }
}
