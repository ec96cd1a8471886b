//! Reads files that Hadoop's own client wrote. `make cluster-test` runs these on the cluster's client host, one by one.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use pigiron_hdfs::{FileSystem, Reader};

const MASTER: &str = "hdfs://master:8020";
const MIB: usize = 1 << 20;

struct File {
    path: String,
    bytes: Vec<u8>,
}

impl File {
    /// Only its owner, alice, may read it.
    fn put(name: &str, length: usize, block_size: usize) -> Self {
        let mut file = Self { path: format!("/tmp/hdfs-reader-{name}"), bytes: vec![0; length] };
        fastrand::Rng::with_seed(4).fill(&mut file.bytes);
        let mut hadoop = Command::new("hadoop")
            .env("HADOOP_USER_NAME", "alice")
            .args(["fs", "-Dfs.permissions.umask-mode=077", &format!("-Ddfs.blocksize={block_size}")])
            .args(["-put", "-f", "-", &file.path])
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        hadoop.stdin.as_mut().unwrap().write_all(&file.bytes).unwrap();
        finish(hadoop);
        file
    }

    fn length(&self) -> u64 {
        self.bytes.len() as u64
    }

    fn open(&self, hdfs: &FileSystem) -> Reader {
        hdfs.open(&self.path, self.length(), 0..self.length()).unwrap()
    }

    /// Reads up to `limit` bytes, which must be the file's own.
    fn check(&self, reader: &mut Reader, limit: u64) {
        let start = reader.position().min(self.length());
        let end = start.saturating_add(limit).min(self.length());
        let mut found = Vec::new();
        reader.take(limit).read_to_end(&mut found).unwrap();
        assert!(found == self.bytes[start as usize..end as usize], "wrong bytes in {start}..{end}");
    }
}

fn finish(mut child: Child) {
    assert!(child.wait().unwrap().success());
}

fn fault(request: &str, worker: &str) {
    finish(Command::new("fault").args([request, worker]).spawn().unwrap());
}

fn hdfs_as(user: &str) -> FileSystem {
    FileSystem::new(MASTER, user, []).unwrap()
}

#[test]
#[ignore = "needs the cluster"]
fn any_split_and_any_seek_give_the_bytes_of_the_file_on_several_threads() {
    let file = File::put("ranges a=b", MIB + 17, 96 * 1024);
    let hdfs = hdfs_as("alice");
    let read_at_random = |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut offset = || match random.u8(..8) {
            0 => random.choice([0, 96 * 1024, file.length() - 1, file.length(), u64::MAX]).unwrap(),
            _ => random.u64(..file.length() + 1000),
        };
        for _ in 0..20 {
            let mut reader = hdfs.open(&file.path, file.length(), offset()..offset()).unwrap();
            file.check(&mut reader, offset());
            reader.seek(offset());
            file.check(&mut reader, offset());
        }
    };
    std::thread::scope(|scope| {
        for seed in 0..3 {
            scope.spawn(move || read_at_random(seed));
        }
    });
}

#[test]
#[ignore = "needs the cluster"]
fn an_empty_file_has_no_bytes() {
    let file = File::put("empty", 0, MIB);
    file.check(&mut file.open(&hdfs_as("alice")), u64::MAX);
}

#[test]
#[ignore = "needs the cluster"]
fn a_file_that_is_forbidden_missing_or_of_another_length_is_refused() {
    let file = File::put("refused", 100, MIB);
    let refusal = |user, path, length| hdfs_as(user).open(path, length, 0..1).err().unwrap().to_string();
    assert!(refusal("bob", &file.path, 100).contains("Permission denied: user=bob"));
    assert!(refusal("alice", "/tmp/missing", 100).starts_with("cannot open /tmp/missing: file not found"));
    assert!(refusal("alice", &file.path, 101).contains("100 bytes, not 101"));
}

#[test]
#[ignore = "needs the cluster"]
fn a_name_service_fails_over_to_the_name_node_that_answers() {
    let file = File::put("name-service", 1000, 512);
    let settings = [
        ("dfs.ha.namenodes.pair", "down,up"),
        ("dfs.namenode.rpc-address.pair.down", "worker1:8020"),
        ("dfs.namenode.rpc-address.pair.up", "master:8020"),
    ];
    let hdfs = FileSystem::new("hdfs://pair", "alice", settings.map(|(k, v)| (k.into(), v.into()))).unwrap();
    file.check(&mut file.open(&hdfs), u64::MAX);
}

#[test]
#[ignore = "needs the cluster"]
fn abandoned_readers_leave_no_sockets_behind() {
    let file = File::put("abandoned", 16 * MIB, 16 * MIB);
    let open_files = || std::fs::read_dir("/proc/self/fd").unwrap().count();
    let before = open_files();
    for _ in 0..40 {
        file.check(&mut file.open(&hdfs_as("alice")), 1);
    }
    assert!(open_files() < before + 10, "from {before} to {}", open_files());
}

#[test]
#[ignore = "needs the cluster"]
fn one_stopped_datanode_is_survived_and_two_give_an_error_at_a_known_offset() {
    let file = File::put("faults", 48 * MIB, 48 * MIB);
    let hdfs = hdfs_as("alice");
    for worker in ["worker1", "worker2"] {
        let mut reader = file.open(&hdfs);
        file.check(&mut reader, 1000);
        fault("stop-datanode", worker);
        file.check(&mut reader, u64::MAX);
        fault("start-datanode", worker);
    }

    let mut reader = file.open(&hdfs);
    file.check(&mut reader, 1000);
    fault("stop-datanode", "worker1");
    fault("stop-datanode", "worker2");
    let mut found = file.bytes[..1000].to_vec();
    let result = reader.read_to_end(&mut found);
    fault("start-datanode", "worker1");
    fault("start-datanode", "worker2");
    assert!(result.unwrap_err().to_string().contains(&format!("{} at offset {}", file.path, found.len())));
    assert_eq!(reader.position(), found.len() as u64);
    assert!(file.bytes.starts_with(&found));
}
