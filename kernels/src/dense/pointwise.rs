//! Products whose rows lie one after the other: matrix products and 1×1 convolutions.

use std::ops::Range;

use super::engine::Call;
use super::panels::{Cut, Panels};
use super::task::{PANEL, Rows, Task, Terms, Weight};
use crate::scratch::Scratch;
use crate::threads::{split, threads_for};

/// Multiplies as many rows as `out` has. `panels` has one run.
pub(super) fn run<W: Weight>(panels: Panels<W>, call: &Call<W>, out: &mut [u8]) {
    run_from(panels, call, 0, out);
}

/// [`run`] on the rows from `row` on.
pub(super) fn run_from<W: Weight>(panels: Panels<W>, call: &Call<W>, row: usize, out: &mut [u8]) {
    if out.is_empty() {
        return;
    }
    let row_bytes = panels.columns() * call.width();
    if out.len() > row_bytes || panels.cut.groups > 1 {
        let cycles = out.len() / row_bytes * panels.cycles_per_row();
        return split(out, row_bytes, cycles, &|first, out| run_rows(panels, call, row + first, out));
    }
    // A single row is shared by columns. It uses each weight once, so fetching them sets its time.
    let cycles = size_of_val(panels.values) / 16;
    call.deliver(row, out, |sums| {
        if threads_for(cycles) == 1 {
            return multiply(panels, call, row..row + 1, sums);
        }
        split(sums, 4 * PANEL, cycles, &|unit, sums| {
            let values = &panels.values[4 * unit * panels.cut.panel_len::<W>()..];
            let part = Panels { cut: Cut { columns: sums.len(), ..panels.cut }, values };
            multiply(part, &Call { epilogue: call.epilogue.skip(4 * PANEL * unit), ..*call }, row..row + 1, sums);
        });
    });
}

fn run_rows<W: Weight>(panels: Panels<W>, call: &Call<W>, first: usize, out: &mut [u8]) {
    let row_bytes = panels.columns() * call.width();
    let scratch = panels.columns() * size_of::<W::Sum>() + panels.cut.groups * panels.cut.run * size_of::<W::Input>();
    let in_place = call.convert.is_none() && call.input.in_place().is_some() && panels.cut.groups == 1;
    let rows = out.len() / row_bytes;
    let block = if in_place { rows } else { panels.rows_per_block(rows, scratch) };
    for (index, out) in out.chunks_mut(block * row_bytes).enumerate() {
        let first = first + index * block;
        call.deliver(first, out, |sums| multiply(panels, call, first..first + sums.len() / panels.columns(), sums));
    }
}

fn multiply<W: Weight>(panels: Panels<W>, call: &Call<W>, rows: Range<usize>, sums: &mut [W::Sum]) {
    let Cut { run, groups, columns, .. } = panels.cut;
    let first = rows.start;
    let count = rows.len();
    let step = groups * run;
    let mut multiply = |input: &[W::Input]| {
        let rows = Rows::matrix(count, step);
        let terms = Terms::Shared { offsets: &[0], run: panels.cut.padded_run::<W>() };
        let out_step = panels.columns();
        let epilogue = call.epilogue;
        let zero_point = call.input.zero_point();
        let task = Task { input, zero_point, rows, terms, panels: panels.values, columns, out_step, epilogue };
        panels.multiply(call.isa, &task, run, sums);
    };
    match call.input.in_place() {
        Some(input) => multiply(&input[first * step..]),
        // A padded run reads stale integers past its end, and multiplies them by zero.
        None => {
            let input = &mut *Scratch::new(count * step + W::STEP);
            call.input.copy(first * step, &mut input[..count * step]);
            multiply(input);
        }
    }
}
