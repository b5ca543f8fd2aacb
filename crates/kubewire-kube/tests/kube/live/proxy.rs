//! A TCP proxy in front of the apiserver, whose connections a test can cut.

use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;

use super::{client, variable};

pub struct Proxy {
    pub client: kube::Client,
    commands: mpsc::Sender<(bool, oneshot::Sender<()>)>,
}

impl Proxy {
    pub async fn start() -> Proxy {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let client = client(&format!("https://{}", listener.local_addr().unwrap()), "TOKEN");
        let server = variable("URL").replace("https://", "");
        let (commands, mut inbox) = mpsc::channel::<(bool, oneshot::Sender<()>)>(1);
        tokio::spawn(async move {
            let (mut is_open, mut connections) = (true, JoinSet::new());
            loop {
                tokio::select! {
                    command = inbox.recv() => {
                        let Some((open, done)) = command else { return };
                        connections.shutdown().await;
                        is_open = open;
                        done.send(()).unwrap();
                    }
                    // While it is closed, new connections wait in the backlog.
                    Ok((mut inbound, _)) = listener.accept(), if is_open => {
                        let server = server.clone();
                        connections.spawn(async move {
                            let mut outbound = TcpStream::connect(server).await?;
                            copy_bidirectional(&mut inbound, &mut outbound).await
                        });
                    }
                }
            }
        });
        Proxy { client, commands }
    }

    /// Cuts every connection, and lets no new one through.
    pub async fn cut(&self) {
        self.set_open(false).await;
    }

    pub async fn mend(&self) {
        self.set_open(true).await;
    }

    async fn set_open(&self, open: bool) {
        let (done, wait) = oneshot::channel();
        self.commands.send((open, done)).await.unwrap();
        wait.await.unwrap();
    }
}
