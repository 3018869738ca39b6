//! Depthwise convolutions of 3 by 3. The weights of one panel of channels stay in registers while the window slides
//! along a line, so each input is loaded once for all the sums of a strip.

#![expect(clippy::needless_range_loop, reason = "an iterator may keep an array of registers in memory")]

use std::arch::x86_64::*;

use super::vector::transpose_quarters;
use crate::dense::sliding::{MOST_ROWS, SIDE, Strip};
use crate::dense::task::{Form, PANEL, Weight};
use crate::float::canonical_f32;
use crate::simd::tiles::Products;
use crate::simd::vector::Vector;

#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
pub(in crate::simd) fn depthwise<W: Weight>(strip: &Strip<W>, out: &mut [W::Sum]) {
    let panel_len = W::HEAD + SIDE * SIDE.next_multiple_of(W::STEP) * PANEL;
    assert!(strip.rows.iter().all(|row| row.len() == strip.width * strip.channels));
    assert!(strip.channels.is_multiple_of(PANEL) && strip.panels.len() == strip.channels / PANEL * panel_len);
    assert!(strip.epilogue.bias.is_none_or(|bias| bias.len() >= strip.channels));
    // SAFETY: the lengths were just checked.
    unsafe {
        match (W::FORM, strip.stride, strip.lines) {
            (Form::Floats, 1, 2) => floats::<W, 1, 2>(strip, out),
            (Form::Floats, 1, 1) => floats::<W, 1, 1>(strip, out),
            (Form::Floats, 2, 1) => floats::<W, 2, 1>(strip, out),
            (Form::Bytes, 1, 2) => bytes::<W, 1, 2>(strip, out),
            (Form::Bytes, 1, 1) => bytes::<W, 1, 1>(strip, out),
            (Form::Bytes, 2, 1) => bytes::<W, 2, 1>(strip, out),
            _ => unreachable!("no kernel has this strip"),
        }
    }
}

/// Gives `emit` the number and the three columns of each of `pixels` windows. `load` gets only columns that there are.
#[inline(always)]
fn slide<W: Weight, Column: Copy, const STRIDE: usize>(
    strip: &Strip<W>,
    pixels: usize,
    padding: Column,
    load: impl Fn(usize) -> Column,
    mut emit: impl FnMut(usize, [Column; SIDE]),
) {
    let width = strip.width;
    // A column on the left of the input wraps, and so is past its width too.
    let mut next = strip.before.wrapping_neg() as usize;
    let mut window = [padding; SIDE];
    macro_rules! advance {
        () => {
            window = [window[1], window[2], if next < width { load(next) } else { padding }];
            next = next.wrapping_add(1);
        };
    }
    for _ in STRIDE..SIDE {
        advance!();
    }
    for pixel in 0..pixels {
        for _ in 0..STRIDE {
            advance!();
        }
        emit(pixel, window);
    }
}

/// # Safety
/// The weights are floats, and the strip is as [`depthwise`] checks it.
#[target_feature(enable = "avx512f")]
unsafe fn floats<W: Weight, const STRIDE: usize, const LINES: usize>(strip: &Strip<W>, out: &mut [W::Sum]) {
    let channels = strip.channels;
    let pixels = out.len() / (LINES * channels);
    let rows = strip.rows.map(<[_]>::as_ptr);
    let sums = out.as_mut_ptr();
    let zero = _mm512_setzero_si512();
    let (min, max) = strip.epilogue.clamp.unwrap_or((f32::NEG_INFINITY, f32::INFINITY));
    let mut nans = 0;
    for (panel, channel) in strip.panels.chunks_exact(SIDE * SIDE * PANEL).zip((0..).step_by(PANEL)) {
        // SAFETY: the caller's promise, and `slide` stays within the rows and the lines.
        unsafe {
            let bounds = [__m512i::splat_f32(min), __m512i::splat_f32(max)];
            let mut weights = [zero; SIDE * SIDE];
            for tap in 0..SIDE * SIDE {
                weights[tap] = __m512i::load(panel.as_ptr().add(tap * PANEL));
            }
            let bias = match strip.epilogue.bias {
                Some(bias) => __m512i::load(bias.as_ptr().add(channel)),
                // Adding -0 changes no sum.
                None => __m512i::splat_f32(-0.0),
            };
            let load = |x: usize| {
                let mut column = [zero; MOST_ROWS];
                for row in 0..SIDE + LINES - 1 {
                    column[row] = __m512i::load(rows[row].add(x * channels + channel));
                }
                column
            };
            slide::<W, _, STRIDE>(strip, pixels, [zero; MOST_ROWS], load, |pixel, window| {
                let mut results = [zero; LINES];
                for line in 0..LINES {
                    let mut sum = zero;
                    for tap in 0..SIDE * SIDE {
                        sum = sum.add_terms::<W>(window[tap % SIDE][line + tap / SIDE], weights[tap]);
                    }
                    results[line] = sum.finish(bias, bounds);
                    results[line].store(sums.add((line * pixels + pixel) * channels + channel));
                }
                nans |= results[0].nans(results[LINES - 1]);
            });
        }
    }
    if nans != 0 {
        bytemuck::cast_slice_mut(out).iter_mut().for_each(|x| *x = canonical_f32(*x));
    }
}

/// A lane holds one channel of a column of the window, for one dot product.
///
/// # Safety
/// The weights are bytes, and the strip is as [`depthwise`] checks it.
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
unsafe fn bytes<W: Weight, const STRIDE: usize, const LINES: usize>(strip: &Strip<W>, out: &mut [W::Sum]) {
    let channels = strip.channels;
    let pixels = out.len() / (LINES * channels);
    let rows = strip.rows.map(<[_]>::as_ptr);
    let sums = out.as_mut_ptr();
    let flip = _mm512_set1_epi8(strip.flip as i8);
    let padding = _mm512_set1_epi8(strip.zero_point as i8);
    let transposing = _mm512_set4_epi32(0x0F0B_0703, 0x0E0A_0602, 0x0D09_0501, 0x0C08_0400);
    let step = PANEL * W::STEP;
    for (panel, channel) in strip.panels.chunks_exact(W::HEAD + SIDE * step).zip((0..).step_by(PANEL)) {
        // SAFETY: the caller's promise, and `slide` stays within the rows and the lines.
        unsafe {
            let start = _mm512_mullo_epi32(__m512i::load(panel.as_ptr()), _mm512_set1_epi32(-strip.zero_point));
            let mut weights = [[start; SIDE]; 2];
            for column in 0..SIDE {
                weights[0][column] = __m512i::load(panel.as_ptr().add(W::HEAD + column * step));
                // The second line reads the last three of the four rows.
                weights[1][column] = _mm512_slli_epi32::<8>(weights[0][column]);
            }
            let load = |x: usize| {
                let row = |row: usize| _mm_loadu_si128(rows[row].add(x * channels + channel).cast());
                let mut quarters = _mm512_inserti32x4::<1>(_mm512_zextsi128_si512(row(0)), row(1));
                quarters = _mm512_inserti32x4::<2>(quarters, row(2));
                if LINES == 2 {
                    quarters = _mm512_inserti32x4::<3>(quarters, row(3));
                }
                _mm512_shuffle_epi8(transpose_quarters(_mm512_xor_si512(quarters, flip)), transposing)
            };
            slide::<W, _, STRIDE>(strip, pixels, padding, load, |pixel, window| {
                for line in 0..LINES {
                    let mut sum = start;
                    for column in 0..SIDE {
                        sum = _mm512_dpbusd_epi32(sum, window[column], weights[line][column]);
                    }
                    sum.store(sums.add((line * pixels + pixel) * channels + channel));
                }
            });
        }
    }
}
