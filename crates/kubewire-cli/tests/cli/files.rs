//! Files as people have them, and where the output goes.

use std::fs;
use std::io::{Read, Write};

use crate::{capture, capture_path, convert, convert_lossy, dump, gzip, run, start, text};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn text_saved_in_other_ways_gives_the_same() {
    let yaml = "apiVersion: v1\nkind: ConfigMap\ndata:\n  a: |\n    é 🦀\n    b\n";
    let json = text(run(&["convert", "--to", "json", "--pretty"], yaml.as_bytes()).clean());
    for clean in [yaml, &json, &text(capture("watch-changes.json"))] {
        let expected = convert("protobuf", clean.as_bytes()).clean();
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let (first, second) = clean.as_bytes().split_at(9);
        let variants = [
            windows.clone().into_bytes(),
            utf16(&windows, u16::to_le_bytes),
            utf16(&windows, u16::to_be_bytes),
            format!("\n\n{clean}\n\n").into_bytes(),
            [gzip(first), gzip(second)].concat(),
            gzip(&utf16(&windows, u16::to_le_bytes)),
        ];
        for variant in variants {
            assert_eq!(convert("protobuf", &variant).clean(), expected);
        }
    }
}

#[test]
fn no_object_is_lost_for_want_of_a_separator() {
    let (block, flow) = ("kind: Pod\napiVersion: v1\n", r#"{"kind":"Pod","apiVersion":"v1"}"#);
    let two = format!("{block}---\n{block}... # end\n\n# more\n");
    let expected = convert("json", flow.repeat(2).as_bytes()).clean();
    for line_end in ["\n", "\r", "\r\n"] {
        assert_eq!(convert("json", two.replace('\n', line_end).as_bytes()).clean(), expected);
    }
    convert("json", block.repeat(2).as_bytes()).refused("`kind` twice");
    convert("json", format!("{block}...\n{block}").as_bytes())
        .refused("`---` between objects (line 4");
    convert("json", format!("# é\n{flow}\n{flow}").as_bytes())
        .refused("`---` between objects (line 3");
}

#[test]
fn pasted_text_gets_its_cause() {
    convert("json", b"```yaml\nkind: Pod\n```").refused("line 1 is a Markdown fence");
    convert("json", b"\"ClusterID\" : 1\n\"Value\" : \"k8s\"\n").refused("use `-w json`");
    convert("json", b"// a pod\n{\n  \"kind\": \"Pod\"\n}").refused("line 1 is a comment");
    convert("json", b"spec:\n\thostname: a").refused("line 2 is indented with a tab");
    convert("json", "apiVersion:\u{a0}v1\nkind: Pod".as_bytes())
        .refused("line 1 has a no-break space");
}

#[test]
fn damaged_wrappings_are_named() {
    let zipped = gzip(&capture("job.pb"));
    convert("json", &zipped[..zipped.len() / 2]).refused("truncated gzip");
    convert("json", b"\xff\xfe{\0\0\xd8}\0").refused("UTF-16 (line 1, column 2)");
    convert("json", b"\xff\xfe\0\0{\0\0\0}\0\0\0").refused("save text as UTF-8");
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        for text in ["kind: Pod", "{\"kind\": 1}"] {
            convert("json", &utf16(text, bytes)).refused("save text as UTF-8");
        }
    }
    convert("json", &utf16("\u{feff}k8s\0\r\n", u16::to_le_bytes)).refused("PowerShell");

    // The part of a document that is there must not pass for all of it.
    let zipped = gzip(&capture("job.yaml"));
    convert("json", &zipped[..zipped.len() - 20]).refused("truncated gzip");

    let latin1 = b"{\"kind\":\"ConfigMap\",\"apiVersion\":\"v1\",\"data\":{\"a\":\"\xe9\"}}";
    assert!(
        convert_lossy("json", latin1)
            .stderr
            .contains("warning: standard input: the JSON is not UTF-8 (byte 51)")
    );
    convert("json", latin1).refused("not UTF-8");
}

/// Converts CBOR that ends in a string of a terabyte, of which a hole in the file is the start.
fn convert_endless(start: &[u8]) -> crate::Outcome {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [b"\xd9\xd9\xf7", start, b"\x5b\0\0\x01\0\0\0\0\0"].concat()).unwrap();
    file.as_file().set_len((1 << 30) + (1 << 20)).unwrap();
    run(&["convert", "--to", "json", file.path().to_str().unwrap()], b"")
}

#[test]
fn a_value_that_is_no_list_is_refused_at_the_limit() {
    convert_endless(b"\xa1\x45items\x81")
        .refused("1 GiB for what must be read whole: the bytes from byte 0 on were not read");
}

#[test]
fn a_list_is_read_past_that_limit() {
    let outcome = convert_endless(b"\xa3\x44kind\x44List\x4aapiVersion\x42v1\x45items\x82\xa0");
    assert!(outcome.code == 1 && outcome.stderr.contains("item 1"), "{}", outcome.stderr);
    assert!(!outcome.stderr.contains("1 GiB"), "{}", outcome.stderr);
}

#[test]
fn several_files_convert_in_order_past_a_bad_one() {
    let (job, bad) = (capture_path("job.pb"), capture_path("../README.md"));
    let outcome = run(&["convert", "--to", "yaml", &job, &bad, "-"], &capture("job.json"));
    assert_eq!(outcome.stdout, [capture("job.yaml"), capture("job.yaml")].join(&b"---\n"[..]));
    assert!(outcome.code == 1 && outcome.stderr.contains("README.md: "));
}

#[test]
fn the_output_file_changes_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let arguments = ["convert", "--to", "json", "-o", path.to_str().unwrap()];
    let watch = capture("watch-changes.pb");
    run(&arguments, &watch[..watch.len() - 1]).refused("truncated");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    fs::write(&path, &watch).unwrap();
    run(&arguments, &watch[..watch.len() - 1]).refused("truncated");
    assert_eq!(fs::read(&path).unwrap(), watch);

    run(&[&arguments[..], &[arguments[4]]].concat(), b"").clean();
    assert_eq!(fs::read(&path).unwrap(), capture("watch-changes.json"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    run(&["convert", "--to", "json", "-o", link.to_str().unwrap()], &capture("job.pb")).clean();
    assert_eq!(fs::read(&file).unwrap(), capture("job.json"));
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}

/// Opening the multiplexer makes a new terminal that nothing else uses.
#[cfg(target_os = "linux")]
#[test]
fn binary_is_not_written_to_a_terminal() {
    let outcome = run(&["convert", "--to", "protobuf", "-o", "/dev/ptmx"], &capture("job.json"));
    assert!(outcome.code == 2 && outcome.stderr.contains("terminal"), "{}", outcome.stderr);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let pods = capture_path("pods-500.pb.gz");
    for arguments in [&["convert", "--to", "json", &pods][..], &["inspect", &pods]] {
        let mut child = start(arguments);
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), text(output.stderr).as_str()), (Some(0), ""));
    }
}

#[test]
fn a_closed_pipe_does_not_hide_bad_input() {
    let mut child = start(&["convert", "-t", "json", "missing", &capture_path("pods-500.pb.gz")]);
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn the_output_is_not_read_back() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, capture("job.json")).unwrap();
    for input in [file.path().to_str().unwrap(), "-"] {
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_kubewire"))
            .args(["convert", "--to", "json", input])
            .stdin(file.reopen().unwrap())
            .stdout(fs::File::options().append(true).open(&file).unwrap())
            .output()
            .unwrap();
        assert!(output.status.code() == Some(1) && text(output.stderr).contains("also the output"));
        assert_eq!(fs::read(&file).unwrap(), capture("job.json"));
    }
}

#[test]
fn a_run_that_is_killed_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut child =
        start(&["convert", "-t", "json", "-o", folder.path().join("a").to_str().unwrap()]);
    // This is more than a pipe holds, so most of it has been converted when the write returns.
    child.stdin.as_ref().unwrap().write_all(&capture("job.json").repeat(300)).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_owner_and_one_with_other_names_is_refused() {
    use std::os::unix::fs::{MetadataExt, chown};

    let folder = tempfile::tempdir().unwrap();
    let (file, other) = (folder.path().join("file"), folder.path().join("other"));
    let owner = || fs::metadata(&file).map(|metadata| (metadata.uid(), metadata.gid())).unwrap();
    let replace =
        |name| run(&["convert", "-t", "json", "-o", file.to_str().unwrap()], &capture(name));
    fs::write(&file, "old").unwrap();
    // Only root can give a file away. For anyone else it stays their own.
    let _ = chown(&file, Some(4321), Some(8765));
    let before = owner();
    replace("job.pb").clean();
    assert_eq!((owner(), fs::read(&file).unwrap()), (before, capture("job.json")));

    fs::hard_link(&file, &other).unwrap();
    replace("watch-error.pb").refused("other hard links");
    assert_eq!(fs::read(&file).unwrap(), capture("job.json"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn deep_raw_json_is_not_indented() {
    let pod = dump("pod-deep-fieldsv1.pb");
    run(&["convert", "--to", "json", "--pretty"], &pod).refused("fieldsV1: over the nesting depth");
    convert("yaml", &pod).refused("fieldsV1: over the nesting depth limit of 256");
    assert!(convert("json", &pod).clean().len() < 2 * pod.len());
}
