//! Finds `(x << a) | (x >> b)`, which is how StableHLO spells a rotation. As one line, it needs no temporary.

use super::{Line, Operation, Primitive, Term};

/// The same results from fewer lines.
pub(super) fn merge_rotations(lines: &[Line]) -> Vec<Line> {
    let mut uses = vec![0; lines.len()];
    for line in lines {
        for term in &line.terms {
            if let Term::Line(number) = *term {
                uses[number] += 1;
            }
        }
    }
    // The number and the terms of a line that shifts by one count, and that only one other line sees.
    let shift = |term: Term, operation: Operation| {
        let Term::Line(number) = term else { return None };
        let line = &lines[number];
        let is_private = uses[number] == 1 && !line.is_result;
        match line.terms[..] {
            [x, count @ (Term::Word(_) | Term::Single(_))]
                if line.primitive == Primitive::Binary(operation) && is_private =>
            {
                Some((number, x, count))
            }
            _ => None,
        }
    };

    let mut merged: Vec<Option<Line>> = lines.iter().cloned().map(Some).collect();
    for (number, line) in lines.iter().enumerate() {
        if line.primitive != Primitive::Binary(Operation::Or) {
            continue;
        }
        for [left, right] in [[0, 1], [1, 0]] {
            if let Some((first, x, left)) = shift(line.terms[left], Operation::ShiftLeft)
                && let Some((second, same, right)) = shift(line.terms[right], Operation::ShiftRight)
                && x == same
            {
                merged[first] = None;
                merged[second] = None;
                merged[number] = Some(Line { primitive: Primitive::OrOfShifts, terms: vec![x, left, right], ..*line });
            }
        }
    }
    close_gaps(merged)
}

fn close_gaps(lines: Vec<Option<Line>>) -> Vec<Line> {
    let mut new_numbers = Vec::new();
    let mut kept = Vec::new();
    for line in lines {
        new_numbers.push(kept.len());
        let Some(mut line) = line else { continue };
        for term in &mut line.terms {
            if let Term::Line(number) = term {
                *number = new_numbers[*number];
            }
        }
        kept.push(line);
    }
    kept
}
