//! Opens files on a pair of NameNodes on loopback, of which the first is down.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use pigiron_hdfs::FileSystem;

struct NameNode {
    address: String,
    connections: Arc<AtomicUsize>,
}

impl NameNode {
    fn start(serve: fn(TcpStream) -> io::Result<()>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let node = Self { address: listener.local_addr().unwrap().to_string(), connections: Arc::default() };
        let connections = Arc::clone(&node.connections);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                connections.fetch_add(1, Ordering::SeqCst);
                thread::spawn(move || serve(stream));
            }
        });
        node
    }

    fn connections(&self) -> usize {
        self.connections.load(Ordering::SeqCst)
    }
}

/// Answers each call of Hadoop's RPC with an empty message, which says that there is no such file.
fn have_no_files(mut stream: TcpStream) -> io::Result<()> {
    let read_frame = |stream: &mut TcpStream| {
        let mut length = [0; 4];
        stream.read_exact(&mut length)?;
        stream.read_exact(&mut vec![0; u32::from_be_bytes(length) as usize])
    };
    // A greeting and the connection's context come before the calls, which are numbered from 0.
    stream.read_exact(&mut [0; 7])?;
    read_frame(&mut stream)?;
    for call in 0..=127 {
        read_frame(&mut stream)?;
        // The frame's length, a header of the call's number and "success", and a message of no bytes.
        stream.write_all(&[0, 0, 0, 6, 4, 0x08, call, 0x10, 0, 0])?;
    }
    Ok(())
}

#[test]
fn only_the_first_open_of_a_user_tries_the_name_node_that_is_down() {
    let (down, active) = (NameNode::start(|_| Ok(())), NameNode::start(have_no_files));
    let open = |user, retries: &str| {
        let settings = [
            ("dfs.ha.namenodes.pair", "a,b"),
            ("dfs.namenode.rpc-address.pair.a", &down.address),
            ("dfs.namenode.rpc-address.pair.b", &active.address),
            ("dfs.client.failover.max.attempts", retries),
        ];
        let settings = settings.map(|(name, value)| (name.to_owned(), value.to_owned()));
        let opened = FileSystem::shared("hdfs://pair", user, settings).unwrap().open("/f", 1, 0..1);
        let error = opened.err().expect("there are no files").to_string();
        assert!(error.contains("not found"), "{error}");
        (down.connections(), active.connections())
    };

    let after_first = open("alice", "3");
    assert!(after_first.0 > 0);
    assert_eq!(open("alice", "3"), after_first);
    assert_eq!(open("bob", "3").1, 2, "another user has another client");
    assert_eq!(open("alice", "4").1, 3, "so have other settings");
}
