//! Makes each chunk of the programs in this folder a test. `README.md` has the format.

mod allocations;
mod coverage;

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;

use kernels::float::{BF16, F16};
use kernels::simd::Isa;
use libtest_mimic::{Arguments, Trial};
use ndarray_npy::npy::header::Header;

const GOLDBIT: &str = env!("CARGO_BIN_EXE_goldbit");

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// `.npy` files by name.
type Arrays = BTreeMap<String, Vec<u8>>;

#[derive(Clone)]
struct Case {
    source: PathBuf,
    text: String,
    /// The arguments and the results of all the cases of the source.
    recorded: Arc<Arrays>,
}

impl Case {
    fn all(&self, key: &str) -> impl Iterator<Item = &str> {
        let prefix = format!("// {key}:");
        self.text.lines().filter_map(move |line| line.strip_prefix(&prefix)).map(str::trim)
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.all(key).next()
    }

    /// The file that the case names, or else its own text as a file in `scratch`.
    fn program(&self, scratch: &Path) -> Result<PathBuf> {
        if let Some(name) = self.get("file") {
            return Ok(self.source.with_file_name(name));
        }
        let path = scratch.join("case.mlir");
        fs::write(&path, &self.text)?;
        Ok(path)
    }

    fn goldbit(&self, command: &str, scratch: &Path) -> Result<Command> {
        let program = self.program(scratch)?;
        let mut goldbit = Command::new(GOLDBIT);
        goldbit.arg(command).arg(program).args(shlex::split(self.get("flags").unwrap_or("")).ok_or("bad flags")?);
        Ok(goldbit)
    }

    fn run(&self) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        if let Some(expected) = self.get("error") {
            let (status, text) = expected.split_once(' ').ok_or("expected `error: STATUS TEXT`")?;
            let inputs = self.all("input").map(|text| format!("--input={text}"));
            return expect_exit(&self.goldbit("run", scratch.path())?.args(inputs).output()?, status.parse()?, text);
        }
        for isa in Isa::available() {
            if let Some(status) = self.get("check") {
                let output =
                    self.goldbit("check", scratch.path())?.arg("--strict").env("GOLDBIT_ISA", isa.name()).output()?;
                expect_exit(&output, status.parse()?, "")?;
                continue;
            }
            for profile in self.get("profiles").unwrap_or("").split_whitespace().map(Some).chain([None]) {
                self.compare(scratch.path(), isa, profile)
                    .map_err(|why| format!("{}, {}: {why}", isa.name(), profile.unwrap_or("default")))?;
            }
        }
        if self.get("check").is_none() {
            allocations::check(self, scratch.path())?;
        }
        Ok(())
    }

    /// The arguments of a step, or the results under a profile.
    fn recorded(&self, part: &str) -> Result<Arrays> {
        let name = self.get("like").or(self.get("case")).ok_or("expected `case: NAME`")?;
        let prefix = format!("{name}/{part}/");
        let own = self.recorded.iter().filter_map(|(key, npy)| Some((key.strip_prefix(&prefix)?.into(), npy.clone())));
        Ok(own.collect())
    }

    fn compare(&self, scratch: &Path, isa: Isa, profile: Option<&str>) -> Result<()> {
        let mut goldbit = self.goldbit("run", scratch)?;
        for step in 0..self.get("steps").unwrap_or("1").parse()? {
            let path = scratch.join(format!("step{step}.npz"));
            write_npz(&path, &self.recorded(&format!("step{step}"))?)?;
            goldbit.arg("--inputs").arg(path);
        }
        let output = scratch.join("results.npz");
        goldbit.args(profile.map(|profile| format!("--profile={profile}"))).arg("--output").arg(&output);
        expect_exit(&goldbit.env("GOLDBIT_ISA", isa.name()).output()?, 0, self.get("warning").unwrap_or(""))?;

        let actual = read_npz(&output)?;
        let expected = self.recorded(profile.unwrap_or("default"))?;
        if expected.is_empty() || !actual.keys().eq(expected.keys()) {
            return Err(format!("results {:?}, recorded {:?}", actual.keys(), expected.keys()).into());
        }
        let tolerance = self.get("tolerance").map(str::parse).transpose()?;
        actual.iter().try_for_each(|(name, npy)| {
            Ok(agree(npy, &expected[name], tolerance).map_err(|why| format!("{name}: {why}"))?)
        })
    }
}

fn expect_exit(output: &Output, status: i32, text: &str) -> Result<()> {
    let said = String::from_utf8_lossy(&output.stderr) + String::from_utf8_lossy(&output.stdout);
    if output.status.code() == Some(status) && said.contains(text) {
        return Ok(());
    }
    Err(format!("expected status {status} and {text:?}, found {}: {said}", output.status).into())
}

fn read_npz(path: &Path) -> Result<Arrays> {
    let mut archive = zip::ZipArchive::new(File::open(path)?)?;
    let mut arrays = Arrays::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = str::from_utf8(entry.name_raw())?.into();
        entry.read_to_end(arrays.entry(name).or_default())?;
    }
    Ok(arrays)
}

fn write_npz(path: &Path, arrays: &Arrays) -> Result<()> {
    let mut archive = zip::ZipWriter::new(File::create(path)?);
    for (name, npy) in arrays {
        archive.start_file(name, zip::write::SimpleFileOptions::default())?;
        archive.write_all(npy)?;
    }
    Ok(archive.finish().map(drop)?)
}

/// The type code without its byte order, the shape, and the data.
fn parse_npy(mut npy: &[u8]) -> Result<(String, Vec<usize>, &[u8])> {
    let header = Header::from_reader(&mut npy)?;
    Ok((header.type_descriptor.as_string().ok_or("bad type")?[1..].into(), header.shape, npy))
}

fn floats(code: &str, data: &[u8]) -> Option<Vec<f64>> {
    let halves = data.as_chunks().0.iter().map(|&item| u16::from_le_bytes(item));
    Some(match code {
        "f2" => halves.map(|bits| F16.decode(bits)).collect(),
        "V2" => halves.map(|bits| BF16.decode(bits)).collect(),
        "f4" | "c8" => data.as_chunks().0.iter().map(|&item| f32::from_le_bytes(item).into()).collect(),
        "f8" | "c16" => data.as_chunks().0.iter().map(|&item| f64::from_le_bytes(item)).collect(),
        _ => return None,
    })
}

fn agree(actual: &[u8], expected: &[u8], tolerance: Option<f64>) -> Result<()> {
    let actual = parse_npy(actual)?;
    let expected = parse_npy(expected)?;
    if (&actual.0, &actual.1) != (&expected.0, &expected.1) {
        return Err(format!("{} {:?}, expected {} {:?}", actual.0, actual.1, expected.0, expected.1).into());
    }
    let (Some(found), Some(wanted)) = (floats(&actual.0, actual.2), floats(&expected.0, expected.2)) else {
        let wrong = actual.2.iter().zip(expected.2).position(|(a, b)| a != b);
        return wrong
            .map_or(Ok(()), |at| Err(format!("byte {at} is {}, expected {}", actual.2[at], expected.2[at]).into()));
    };
    let largest = wanted.iter().filter(|x| x.is_finite()).fold(0.0f64, |largest, x| largest.max(x.abs()));
    let agrees = |a: f64, b: f64| {
        a.to_bits() == b.to_bits()
            || (a.is_nan() && b.is_nan())
            || tolerance.is_some_and(|share| approx::abs_diff_eq!(a, b, epsilon = share * largest))
    };
    let wrong = found.iter().zip(&wanted).position(|(&a, &b)| !agrees(a, b));
    wrong.map_or(Ok(()), |at| Err(format!("element {at} is {:e}, expected {:e}", found[at], wanted[at]).into()))
}

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance");
    let mut trials = Vec::new();
    let mut cases = Vec::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let source = entry?.into_path();
        if source.extension().is_some_and(|extension| extension == "mlir") {
            let archive = source.with_extension("npz");
            let recorded = Arc::new(if archive.exists() { read_npz(&archive)? } else { Arrays::new() });
            for text in fs::read_to_string(&source)?.split("\n// -----\n") {
                let case = Case { source: source.clone(), text: text.into(), recorded: recorded.clone() };
                let name = format!(
                    "{}::{}",
                    source.strip_prefix(&root)?.with_extension("").display(),
                    case.get("case").unwrap_or("unnamed")
                );
                cases.push(case.clone());
                trials.push(Trial::test(name, move || case.run().map_err(Into::into)));
            }
        }
    }
    trials.push(Trial::test("every_op_has_a_case", move || coverage::check(&cases).map_err(Into::into)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
