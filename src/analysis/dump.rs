//! `run --dump`: a `.npy` file for each value, and an index.

use std::path::Path;

use super::values::{Recording, named_tensors};
use crate::ir::Function;
use crate::{Error, Result, io};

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
        let ty = tensor.stored().spec().to_string();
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
