//! Sends the messages that are ready together in one system call.

use std::{
    io::{self, IoSlice},
    pin::Pin,
    task::{Context, Poll},
};

use tokio::io::{AsyncRead, AsyncWrite, BufWriter, ReadBuf};

const BUFFER_BYTES: usize = 16 << 10;

/// HTTP/2 flushes after each message of 256 bytes or more, so the moves that shared a commit would
/// each take a write of their own. This puts a flush off for as long as each turn brings more to
/// send. It sets no timer, and a full buffer goes out at once.
pub struct BatchedWrites<S> {
    stream: BufWriter<S>,
    has_grown: bool,
}

impl<S: AsyncWrite> BatchedWrites<S> {
    pub fn new(stream: S) -> Self {
        Self {
            stream: BufWriter::with_capacity(BUFFER_BYTES, stream),
            has_grown: false,
        }
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> AsyncRead for BatchedWrites<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(cx, buffer)
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for BatchedWrites<S> {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.has_grown = true;
        Pin::new(&mut self.stream).poll_write_vectored(cx, slices)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        if std::mem::take(&mut self.has_grown) {
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use tokio::io::AsyncWriteExt;

    use super::*;

    #[tokio::test]
    async fn a_flush_waits_only_while_more_is_written() {
        let mut stream = BatchedWrites::new(Vec::new());
        for reply in ["one ", "two"] {
            stream.write_all(reply.as_bytes()).await.unwrap();
            assert!(stream.flush().now_or_never().is_none());
        }
        assert_eq!(stream.stream.get_ref(), b"");
        stream.flush().now_or_never().unwrap().unwrap();
        assert_eq!(stream.stream.get_ref(), b"one two");

        // It wakes itself, since nothing else may happen on the connection.
        stream.write_all(b" three").await.unwrap();
        stream.flush().await.unwrap();
        assert_eq!(stream.stream.get_ref(), b"one two three");
    }
}
