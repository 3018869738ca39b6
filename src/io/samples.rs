//! Arrays with one more, leading axis, read one sample at a time so that memory does not grow with their number.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use super::archive::{has_extension, npz_entry, open_npz};
use super::{Array, Arrays, read_arrays};
use crate::error::{ensure, invalid};
use crate::{Result, Tensor};

/// The length of the leading axis, which all arrays share.
fn sample_count<'a>(mut shapes: impl Iterator<Item = (&'a String, &'a [usize])>) -> Result<usize> {
    let (first, shape) = shapes.next().ok_or_else(|| invalid!("there are no arrays"))?;
    let count = *shape.first().ok_or_else(|| invalid!("{first} has no leading axis of samples"))?;
    ensure!(count > 0, "{first} has no samples");
    ensure!(!shape.contains(&0), "the samples of {first} are empty");
    for (name, shape) in shapes {
        ensure!(shape.first() == Some(&count), "{first} has {count} samples, but {name} has shape {shape:?}");
    }
    Ok(count)
}

/// Visits the samples of arrays that are in memory.
pub(crate) fn split_samples(arrays: &Arrays, visit: &mut dyn FnMut(Arrays) -> Result<()>) -> Result<()> {
    for sample in 0..sample_count(arrays.iter().map(|(name, array)| (name, array.tensor.shape())))? {
        let slices = arrays.iter().map(|(name, Array { tensor, is_opaque })| {
            let spec = tensor.spec().with_shape(&tensor.shape()[1..]);
            let bytes = &tensor.bytes()[sample * spec.byte_len()..][..spec.byte_len()];
            Ok((name.clone(), Array { tensor: Tensor::from_raw(spec, bytes)?, is_opaque: *is_opaque }))
        });
        visit(slices.collect::<Result<_>>()?)?;
    }
    Ok(())
}

/// Visits the samples of a file. A row-major `.npz` file streams; any other is read whole.
pub(crate) fn for_each_sample(path: &Path, visit: &mut dyn FnMut(Arrays) -> Result<()>) -> Result<()> {
    let streamed = if has_extension(path, "npz") { stream(path, visit) } else { Ok(false) };
    if streamed.map_err(|error| error.about(path.display()))? {
        return Ok(());
    }
    split_samples(&read_arrays(path)?, visit).map_err(|error| error.about(path.display()))
}

fn stream(path: &Path, visit: &mut dyn FnMut(Arrays) -> Result<()>) -> Result<bool> {
    /// Each array takes an open file.
    const MOST_ARRAYS: usize = 64;
    let open = || open_npz(BufReader::new(File::open(path)?));
    let count = open()?.len();
    if count > MOST_ARRAYS {
        return Ok(false);
    }
    let mut archives = (0..count).map(|_| open()).collect::<Result<Vec<_>>>()?;
    let mut readers = Vec::new();
    for (index, archive) in archives.iter_mut().enumerate() {
        readers.extend(npz_entry(archive, index)?);
    }
    if readers.iter().any(|(_, reader)| reader.is_fortran) {
        return Ok(false);
    }
    for _ in 0..sample_count(readers.iter().map(|(name, reader)| (name, reader.shape.as_slice())))? {
        let slices = readers.iter_mut().map(|(name, reader)| {
            let shape = reader.shape[1..].to_vec();
            Ok((name.clone(), reader.next(&shape).map_err(|error| error.about(name))?))
        });
        visit(slices.collect::<Result<_>>()?)?;
    }
    readers.into_iter().try_for_each(|(_, reader)| reader.finish()).map(|()| true)
}
