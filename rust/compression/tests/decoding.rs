//! Each format whole, concatenated, cut short and misnamed.

use std::io::{self, Cursor, Read, Write};

use pigiron_compression::{Format, decoder, deflate};

/// Gives a few bytes at a time, so that every header lies across two reads.
struct Trickle(Cursor<Vec<u8>>);

impl Read for Trickle {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(3).read(into)
    }
}

fn decode(format: Format, file: &[u8]) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    decoder(format, Box::new(Trickle(Cursor::new(file.to_vec()))))?.read_to_end(&mut text)?;
    Ok(text)
}

fn lines(count: usize) -> Vec<u8> {
    (0..count).flat_map(|n| format!("{n}\t{}\n", n * n % 977).into_bytes()).collect()
}

fn all(mut encoder: impl Read) -> Vec<u8> {
    let mut file = Vec::new();
    encoder.read_to_end(&mut file).unwrap();
    file
}

fn hadoop_block(text: &[u8], compress: fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let mut file = (text.len() as u32).to_be_bytes().to_vec();
    for chunk in text.chunks(300).map(compress) {
        file.extend((chunk.len() as u32).to_be_bytes());
        file.extend(chunk);
    }
    file
}

fn bzip2(text: &[u8]) -> Vec<u8> {
    all(bzip2::read::BzEncoder::new(text, bzip2::Compression::fast()))
}

fn files(text: &[u8]) -> Vec<(Format, Vec<u8>)> {
    let mut lz4 = lz4_flex::frame::FrameEncoder::new(Vec::new());
    lz4.write_all(text).unwrap();
    vec![
        (Format::Deflate, all(flate2::read::GzEncoder::new(text, Default::default()))),
        (Format::Deflate, all(flate2::read::ZlibEncoder::new(text, Default::default()))),
        (Format::Bzip2, bzip2(text)),
        (Format::Bzip2, bzip2(text)[2..].to_vec()),
        (Format::Zstd, zstd::encode_all(text, 3).unwrap()),
        (Format::Lz4, lz4.finish().unwrap()),
        (Format::Lz4, hadoop_block(text, lz4_flex::block::compress)),
        (Format::Snappy, all(snap::read::FrameEncoder::new(text))),
        (Format::Snappy, hadoop_block(text, |text| snap::raw::Encoder::new().compress_vec(text).unwrap())),
    ]
}

#[test]
fn concatenated_files_are_read_to_the_end_even_past_an_empty_one() {
    let text = lines(20_000);
    for ((format, file), (_, empty)) in files(&text).into_iter().zip(files(b"")) {
        assert!(decode(format, &file).unwrap() == text, "{format:?}");
        assert_eq!(decode(format, &empty).unwrap(), b"", "{format:?}");
        assert!(
            decode(format, &[&file[..], &empty, &file].concat()).unwrap() == text.repeat(2),
            "{format:?}"
        );
    }
}

#[test]
fn a_file_that_is_cut_short_anywhere_fails() {
    for (format, file) in files(&lines(100)) {
        // Snappy's framing has no end mark, so its identifier alone is a whole file.
        for length in (1..file.len()).filter(|&length| !file[..length].ends_with(b"sNaPpY")) {
            assert!(decode(format, &file[..length]).is_err(), "{format:?}, {length} of {}", file.len());
        }
        let error = decode(format, &file[..file.len() / 2]).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::UnexpectedEof, "{format:?}: {error}");
    }
}

#[test]
fn plain_text_under_a_codecs_name_fails() {
    for (format, _) in files(b"") {
        assert!(decode(format, &lines(100)).is_err(), "{format:?}");
    }
}

#[test]
fn padding_after_frames_is_named() {
    let frames = files(&lines(100)).into_iter().filter(|(_, file)| matches!(file[0], 0x04 | 0x1F | 0x28));
    let errors: Vec<_> =
        frames.map(|(format, file)| decode(format, &[file, vec![0; 512]].concat()).unwrap_err()).collect();
    assert!(errors.len() >= 3);
    assert!(errors.iter().all(|error| error.to_string().contains("other bytes follow")), "{errors:?}");
}

#[test]
fn bytes_after_bzip2_are_ignored_unless_they_hide_a_block() {
    let file = bzip2(b"row\n");
    assert_eq!(decode(Format::Bzip2, &[&file[..], b"\0\0 end\n"].concat()).unwrap(), b"row\n");
    assert!(decode(Format::Bzip2, &[&file[..], b"\n", &file].concat()).is_err());
}

#[test]
fn deflated_pieces_make_one_stream() {
    let text = lines(100_000);
    let mut stream: Vec<u8> = text.chunks(400_000).flat_map(|piece| deflate(piece).unwrap()).collect();
    stream.extend([3, 0]);
    assert!(stream.len() < text.len() / 2);
    assert!(all(flate2::read::DeflateDecoder::new(&stream[..])) == text);
}
