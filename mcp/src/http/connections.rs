//! Accepts connections, and bounds how many there are and how long each may do nothing.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use futures::FutureExt;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutWriter;

/// How long open connections get to finish once the server is asked to stop.
const LINGER: Duration = Duration::from_millis(1500);

pub(crate) struct Limits {
    /// Any more wait in the system's queue until one closes.
    pub connections: usize,
    /// For a request's whole head, from the start of the connection or the end of the last reply.
    pub head_time: Duration,
    /// For a client to take more of a reply.
    pub stall_time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 64,
            head_time: Duration::from_secs(10),
            stall_time: Duration::from_secs(30),
        }
    }
}

pub(crate) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    TcpListener::bind(address).map_err(|error| {
        io::Error::new(
            error.kind(),
            format!("cannot listen on {address}: {error}; try another port"),
        )
    })
}

/// Serves until `stop`, and then a moment more for the requests that are under way.
pub(crate) async fn serve(
    listener: TcpListener,
    router: Router,
    limits: Limits,
    stop: impl Future<Output = ()>,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let mut listener = tokio::net::TcpListener::from_std(listener)?;
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits.head_time);
    let (places, open) = (Arc::new(Semaphore::new(limits.connections)), GracefulShutdown::new());
    let mut stop = pin!(stop);
    loop {
        // Axum's `accept` waits out the errors that pass, such as a lack of file handles.
        let next = async {
            (Arc::clone(&places).acquire_owned().await, Listener::accept(&mut listener).await)
        };
        let (place, (stream, _)) = tokio::select! {
            accepted = next => accepted,
            () = &mut stop => break,
        };
        // Without it a reply in two writes waits for the client's delayed acknowledgement.
        _ = stream.set_nodelay(true);
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(limits.stall_time));
        let service = TowerToHyperService::new(router.clone());
        let connection = http.serve_connection(TokioIo::new(Box::pin(stream)), service);
        tokio::spawn(open.watch(connection).map(move |_| drop(place)));
    }
    drop(listener);
    _ = tokio::time::timeout(LINGER, open.shutdown()).await;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpStream;

    use axum::body::Body;
    use axum::routing::get;

    use super::*;

    #[test]
    fn a_client_that_does_nothing_loses_its_place_to_the_next() {
        let listener = listen(([127, 0, 0, 1], 0).into()).unwrap();
        let address = listener.local_addr().unwrap();
        let endless = async || {
            Body::from_stream(futures::stream::repeat_with(|| io::Result::Ok(vec![0; 1 << 16])))
        };
        let router = Router::new().route("/", get("here")).route("/endless", get(endless));
        let moment = Duration::from_millis(200);
        let limits = Limits { connections: 1, head_time: moment, stall_time: moment };
        let runtime = tokio::runtime::Runtime::new().unwrap();
        runtime.spawn(serve(listener, router, limits, std::future::pending()));
        let send = |request: &str| {
            let mut stream = TcpStream::connect(address).unwrap();
            stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
            stream.write_all(request.as_bytes()).unwrap();
            stream
        };
        for request in ["", "GET / HT", "GET / HTTP/1.1\r\n\r\n", "GET /endless HTTP/1.1\r\n\r\n"] {
            let mut idle = send(request);
            let mut reply = String::new();
            send("GET / HTTP/1.0\r\n\r\n").read_to_string(&mut reply).unwrap();
            assert!(reply.ends_with("here"), "{request:?}: {reply}");
            // It was closed before the other was served, so what is left of it has an end.
            io::copy(&mut idle, &mut io::sink()).unwrap();
        }
    }
}
