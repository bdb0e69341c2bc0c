//! Plain HTTP/1.1, as a browser or a script speaks it.

use bytes::Bytes;
use http::{HeaderMap, Request, StatusCode};
use http_body_util::{BodyExt, Full};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::net::TcpStream;

pub struct Answer {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Answer {
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn reason(&self) -> String {
        self.json()["details"]
            .as_array()
            .unwrap()
            .iter()
            .find_map(|d| d["debug"]["reason"].as_str())
            .unwrap()
            .into()
    }

    /// Each frame's flags and content.
    pub fn frames(&self) -> Vec<(u8, Bytes)> {
        let mut rest = self.body.clone();
        let mut frames = Vec::new();
        while !rest.is_empty() {
            let prefix = rest.split_to(5);
            frames.push((
                prefix[0],
                rest.split_to(u32::from_be_bytes(prefix[1..].try_into().unwrap()) as usize),
            ));
        }
        frames
    }
}

pub fn authority(url: &str) -> &str {
    url.split_once("://").unwrap().1
}

pub fn framed(message: &[u8]) -> Vec<u8> {
    [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat()
}

pub async fn send(
    url: &str,
    method: &str,
    path: &str,
    headers: &[(&str, &str)],
    body: impl Into<Bytes>,
) -> Answer {
    let stream = TcpStream::connect(authority(url)).await.unwrap();
    let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream))
        .await
        .unwrap();
    tokio::spawn(connection);
    let request = Request::builder()
        .method(method)
        .uri(path)
        .header("host", authority(url));
    let request = headers.iter().fold(request, |request, (name, value)| {
        request.header(*name, *value)
    });
    let (head, body) = sender
        .send_request(request.body(Full::new(body.into())).unwrap())
        .await
        .unwrap()
        .into_parts();
    Answer {
        status: head.status,
        headers: head.headers,
        body: body.collect().await.unwrap().to_bytes(),
    }
}

/// `rpc` is like `GameService/GetGame`.
pub async fn post_json(url: &str, rpc: &str, headers: &[(&str, &str)], body: Value) -> Answer {
    let headers = [&[("content-type", "application/json")], headers].concat();
    send(
        url,
        "POST",
        &format!("/turnstone.v1.{rpc}"),
        &headers,
        body.to_string(),
    )
    .await
}

/// The value of a series at a `--metrics-listen` address, such as `turnstone_ready`.
pub async fn metric(address: &str, series: &str) -> Option<f64> {
    let page = send(&format!("http://{address}"), "GET", "/metrics", &[], "").await;
    let mut lines = str::from_utf8(&page.body).unwrap().lines();
    lines.find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
}
