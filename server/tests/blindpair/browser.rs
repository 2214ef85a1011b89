//! A browser without scripts: it keeps cookies, follows redirects and posts forms.

use std::collections::BTreeMap;

use reqwest::header::{COOKIE, HeaderMap, LOCATION, SET_COOKIE};
use reqwest::{Client, RequestBuilder, Url, redirect};
use scraper::{Html, Selector};

pub struct Browser {
    pub client: Client,
    pub cookies: BTreeMap<String, String>,
    site: Url,
}

#[derive(Clone)]
pub struct Page {
    pub url: Url,
    pub status: u16,
    pub headers: HeaderMap,
    pub html: String,
}

impl Browser {
    pub fn new(site: &str) -> Self {
        let client = Client::builder().redirect(redirect::Policy::none()).tls_certs_only([]).build().unwrap();
        Self { client, cookies: BTreeMap::new(), site: site.parse().unwrap() }
    }

    pub fn url(&self, path: &str) -> Url {
        self.site.join(path).unwrap()
    }

    pub fn cookie_header(&self) -> String {
        Vec::from_iter(self.cookies.iter().map(|(name, value)| format!("{name}={value}"))).join("; ")
    }

    pub async fn get(&mut self, path: &str) -> Page {
        self.send(self.client.get(self.url(path))).await
    }

    pub async fn post(&mut self, path: &str, fields: &[(&str, &str)]) -> Page {
        self.send(self.client.post(self.url(path)).form(fields)).await
    }

    /// Posts a form of the page with its hidden and ticked inputs, of which `fields` replace any of the same name.
    pub async fn submit(&mut self, page: &Page, form: &str, fields: &[(&str, &str)]) -> Page {
        let action = page.attributes(form, "action").pop().unwrap_or_else(|| panic!("no {form} in {}", page.html));
        let inputs = format!("{form} :is([type=hidden], [checked])[name]");
        let (names, values) = (page.attributes(&inputs, "name"), page.attributes(&inputs, "value"));
        let given = names.iter().zip(&values).map(|(name, value)| (name.as_str(), value.as_str()));
        let kept = given.filter(|(name, _)| fields.iter().all(|field| field.0 != *name));
        let all: Vec<_> = kept.chain(fields.iter().copied()).collect();
        self.post(page.url.join(&action).unwrap().as_str(), &all).await
    }

    pub async fn send(&mut self, mut request: RequestBuilder) -> Page {
        loop {
            let response = request.header(COOKIE, self.cookie_header()).send().await.unwrap();
            for cookie in response.headers().get_all(SET_COOKIE) {
                let (name, value) = cookie.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
                self.cookies.insert(name.into(), value.into());
            }
            let (url, status, headers) =
                (response.url().clone(), response.status().as_u16(), response.headers().clone());
            match headers.get(LOCATION) {
                Some(location) => request = self.client.get(url.join(location.to_str().unwrap()).unwrap()),
                None => return Page { url, status, headers, html: response.text().await.unwrap() },
            }
        }
    }
}

impl Page {
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let selector = Selector::parse(selector).unwrap();
        Html::parse_document(&self.html).select(&selector).map(|element| element.text().collect()).collect()
    }

    pub fn text(&self, selector: &str) -> String {
        self.texts(selector).into_iter().next().unwrap_or_else(|| panic!("no {selector} in {}", self.html))
    }

    pub fn has(&self, selector: &str) -> bool {
        !self.texts(selector).is_empty()
    }

    pub fn attributes(&self, selector: &str, name: &str) -> Vec<String> {
        let selector = Selector::parse(selector).unwrap();
        let document = Html::parse_document(&self.html);
        document.select(&selector).map(|element| element.attr(name).unwrap_or_default().to_owned()).collect()
    }
}
