//! `run --dump`: a `.npy` file for each value, and an index.

use std::path::Path;

use super::values::Recording;
use crate::ir::{Function, ValueId};
use crate::{Error, Result, Tensor, io};

/// The tensors of a recording in the order of the program, each with its op and a file name of its own.
pub(crate) fn named_tensors<'a>(
    function: &'a Function,
    recording: &'a Recording,
) -> Vec<(String, &'a str, ValueId, &'a Tensor)> {
    let arguments = function.arguments().iter().map(|&id| ("argument", id));
    let results = function.ops().flat_map(|op| op.results.iter().map(|&id| (op.name.as_str(), id)));
    let mut names = io::UniqueNames::default();
    let named = arguments
        .chain(results)
        .filter_map(|(op, id)| recording.tensor(id).map(|tensor| (names.add(&function.key(id)), op, id, tensor)));
    named.collect()
}

pub(crate) fn write(folder: &Path, function: &Function, recording: &Recording) -> Result<()> {
    io::create_folder(folder)?;
    let mut index = csv::Writer::from_writer(Vec::new());
    index.write_record(["file", "op", "name", "type", "scale", "zero_point"]).map_err(Error::invalid)?;
    for (stem, op, id, tensor) in named_tensors(function, recording) {
        let file = format!("{stem}.npy");
        io::write(&folder.join(&file), |out| io::write_npy(out, tensor))?;
        let (scales, zero_points) =
            tensor.quantization().map_or((&[][..], &[][..]), |quant| (quant.scales(), quant.zero_points()));
        let scales: Vec<_> = scales.iter().map(|&scale| (scale as f32).to_string()).collect();
        let zero_points: Vec<_> = zero_points.iter().map(i64::to_string).collect();
        let ty = tensor.spec().with_element(tensor.dtype()).to_string();
        let row = [file, as_text(op), as_text(&function.value(id).name), ty, scales.join(" "), zero_points.join(" ")];
        index.write_record(row).map_err(Error::invalid)?;
    }
    let bytes = index.into_inner().map_err(Error::invalid)?;
    io::write_bytes(&folder.join("index.csv"), &bytes)
}

/// Spreadsheets run a cell that starts like a formula, unless an apostrophe marks it as text.
fn as_text(cell: &str) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell.into() }
}
