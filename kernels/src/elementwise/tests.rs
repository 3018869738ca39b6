//! Every tuned loop gives the bits of its formula, on each instruction set.

use proptest::prelude::{Just, RngExt, Strategy, any, prop, proptest};

use super::formula::{Formula, Line, Primitive, Term};
use super::{BinaryOp, Direction, Function, Kind, UnaryOp, convert, ternary, tuned};
use crate::float::{BF16, F4E2M1FN, F6E3M2FN, F8E4M3FN, F8E5M2, F8E5M2FNUZ, F8E8M0FNU, F16};
use crate::seeded;
use crate::simd::Isa;

const KINDS: [Kind; 19] = [
    Kind::Bool,
    Kind::Signed(8),
    Kind::Signed(16),
    Kind::Signed(32),
    Kind::Signed(64),
    Kind::Unsigned(8),
    Kind::Unsigned(16),
    Kind::Unsigned(32),
    Kind::Unsigned(64),
    Kind::Small(F16),
    Kind::Small(BF16),
    Kind::Small(F8E4M3FN),
    Kind::Small(F8E5M2),
    Kind::Small(F8E5M2FNUZ),
    Kind::Small(F8E8M0FNU),
    Kind::Small(F6E3M2FN),
    Kind::Small(F4E2M1FN),
    Kind::F32,
    Kind::F64,
];

const COUNT: usize = 275;

/// Words that make special and ordinary values of every type. A strategy for each word would take most of a test's time.
fn words() -> impl Strategy<Value = Vec<u32>> {
    const SPECIALS: [u32; 9] =
        [0, 1 << 31, 0x7F80_0000, 0xFF80_0000, 0xFFC0_0001, 0x7FF0_0000, 0x7C00_FC00, 0x8000, u32::MAX];
    Just(()).prop_perturb(|(), mut random| {
        let word = |_| match random.random_range(0..4) {
            0 => random.random(),
            1 => random.random_range(0..40),
            2 => SPECIALS[random.random_range(0..SPECIALS.len())],
            _ => random.random_range(-99f32..99.0).to_bits(),
        };
        (0..2 * COUNT).map(word).collect()
    })
}

/// `count` elements, or with one, an operand that is broadcast.
fn elements(kind: Kind, words: &[u32], count: usize) -> Vec<u8> {
    let mask = if kind == Kind::Bool { 1 } else { u8::MAX };
    bytemuck::cast_slice::<u32, u8>(words)[..count * kind.width()].iter().map(|byte| byte & mask).collect()
}

fn run<const N: usize>(function: &Function<N>, operands: [&[u8]; N], count: usize) -> Vec<u8> {
    let mut out = vec![0xAA; count * function.result_width];
    function.apply(operands, &mut out);
    out
}

/// The function's form for single elements gives what its loop does.
fn check_words<const N: usize>(function: &Function<N>, operands: [&[u8]; N]) {
    let Some(on_words) = function.on_words() else { return };
    let word = |bytes: &[u8], position: usize| {
        let element = bytes.chunks(bytes.len() / COUNT).nth(position).unwrap();
        element.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
    };
    let expected = run(function, operands, COUNT);
    for position in 0..COUNT {
        let [a, b, c] = [0, 1, 2].map(|operand| operands.get(operand).map_or(77, |bytes| word(bytes, position)));
        assert_eq!(on_words(a, b, c), word(&expected, position));
    }
}

fn binary_ops() -> impl Iterator<Item = BinaryOp> {
    use BinaryOp as B;
    let directions = [Direction::Eq, Direction::Ne, Direction::Ge, Direction::Gt, Direction::Le, Direction::Lt];
    let arithmetic = [B::Add, B::Subtract, B::Multiply, B::Divide, B::Remainder, B::Maximum, B::Minimum];
    arithmetic
        .into_iter()
        .chain([B::And, B::Or, B::Xor, B::ShiftLeft, B::ShiftRightLogical])
        .chain(directions.map(B::Compare))
}

/// Lines on three operands of words and one of booleans, with the values that the plain functions give them.
struct Worked {
    lines: Vec<Line>,
    words: Vec<(Term, Vec<u8>)>,
    tests: Vec<(Term, Vec<u8>)>,
    results: Vec<Vec<u8>>,
}

impl Worked {
    fn add(&mut self, len: usize, [choice, first, second, flags]: [usize; 4]) {
        // The latest values are the likeliest, and an operand of any age can come too.
        let recent = |values: &[(Term, Vec<u8>)], back: usize| {
            values[values.len() - 1 - (back / 2) % if back.is_multiple_of(2) { 2 } else { values.len() }].clone()
        };
        let [a, b] = [first, second].map(|back| recent(&self.words, back));
        let on = |kind| {
            binary_ops()
                .filter(move |op| op.on(kind).is_some_and(|it| it.primitive().is_some()))
                .map(move |op| (op, kind))
        };
        let binary: Vec<_> = on(Kind::F32).chain(on(Kind::Unsigned(32))).collect();
        let (primitive, terms, value) = match choice % 8 {
            0 => {
                let op = [UnaryOp::Abs, UnaryOp::Negate, UnaryOp::Square, UnaryOp::Sqrt][choice / 8 % 4];
                (op.on(Kind::F32).unwrap().primitive(), vec![a.0], run(&op.plain(Kind::F32).unwrap(), [&a.1], len))
            }
            1 | 2 => {
                let test = recent(&self.tests, choice / 8);
                let value = run(&ternary::select_on(Isa::SCALAR, 4), [&test.1, &a.1, &b.1], len);
                (Some(Primitive::Select), vec![test.0, a.0, b.0], value)
            }
            _ => {
                let (op, kind) = binary[choice / 8 % binary.len()];
                (op.on(kind).unwrap().primitive(), vec![a.0, b.0], run(&op.plain(kind).unwrap(), [&a.1, &b.1], len))
            }
        };
        self.push(len, primitive.unwrap(), terms, value, flags.is_multiple_of(3));
    }

    /// Two shifts and their `or`. Most are of one value and by single counts, so that they become one line.
    fn add_shifts(&mut self, len: usize, counts: &[(Term, Vec<u8>)], [_, first, second, flags]: [usize; 4]) {
        let bit = |place: usize| flags >> place & 1;
        let known = self.words.len();
        let values = [first, if flags % 7 == 0 { second } else { first }]
            .map(|back| self.words[known - 1 - back % known].clone());
        let mut add = |op: BinaryOp, [a, b]: [&(Term, Vec<u8>); 2], is_result| {
            let kind = Kind::Unsigned(32);
            let value = run(&op.plain(kind).unwrap(), [&a.1, &b.1], len);
            self.push(len, op.on(kind).unwrap().primitive().unwrap(), vec![a.0, b.0], value, is_result);
            self.words[self.words.len() - 1].clone()
        };
        let shifts = [
            add(BinaryOp::ShiftLeft, [&values[0], &counts[second % counts.len()]], flags % 11 == 0),
            add(BinaryOp::ShiftRightLogical, [&values[1], &counts[second / 8 % counts.len()]], false),
        ];
        add(BinaryOp::Or, [&shifts[bit(0)], &shifts[1 - bit(0)]], bit(1) == 1);
    }

    fn push(&mut self, len: usize, primitive: Primitive, terms: Vec<Term>, value: Vec<u8>, is_result: bool) {
        let is_result = is_result && self.results.len() < Formula::MOST_RESULTS;
        self.results.extend(is_result.then(|| value.clone()));
        let values = if value.len() == len { &mut self.tests } else { &mut self.words };
        values.push((Term::Line(self.lines.len()), value));
        self.lines.push(Line { primitive, terms, is_result });
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_formula_gives_what_its_lines_do(
        x in words(), y in words(), len in prop::sample::select(&[2, 95, 256, 531]),
        choices in prop::collection::vec(any::<[u8; 4]>(), 1..14),
    ) {
        let operands = [elements(Kind::F32, &x, len), elements(Kind::F32, &y, len), elements(Kind::F32, &y[7..], 1)];
        let booleans = elements(Kind::Bool, &x, len);
        let mut words = vec![(Term::Word(x[3]), x[3].to_le_bytes().to_vec())];
        words.extend([Term::Operand(0), Term::Operand(1), Term::Single(2)].into_iter().zip(operands.clone()).rev());
        let tests = vec![(Term::Operand(3), booleans.clone()); 2];
        let mut worked = Worked { lines: Vec::new(), words, tests, results: Vec::new() };
        let count = (y[0] % 34).to_le_bytes();
        let mut counts = vec![(Term::Single(4), count.to_vec()), (Term::Operand(0), operands[0].clone())];
        counts.extend([0u32, 13, 19, 32].map(|count| (Term::Word(count), count.to_le_bytes().to_vec())));
        for choice in choices {
            match choice[0] % 5 {
                0 => worked.add_shifts(len, &counts, choice.map(usize::from)),
                _ => worked.add(len, choice.map(usize::from)),
            }
        }
        for formula in Isa::available().into_iter().filter_map(|isa| Formula::on(isa, &worked.lines)) {
            let mut found: Vec<Vec<u8>> = worked.results.iter().map(|result| vec![0xAA; result.len()]).collect();
            let mut results: Vec<&mut [u8]> = found.iter_mut().map(Vec::as_mut_slice).collect();
            formula.apply(len, &[&operands[0], &operands[1], &operands[2], &booleans, &count], &mut results);
            assert!(found == worked.results, "{:?}", worked.lines);
        }
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn binary_loops_match_their_formulas(lhs in words(), rhs in words()) {
        for (isa, kind) in Isa::available().into_iter().flat_map(|isa| KINDS.map(|kind| (isa, kind))) {
            for (op, tuned) in binary_ops().filter_map(|op| Some((op, tuned::binary(isa, op, kind)?))) {
                let plain = op.plain(kind).unwrap();
                check_words(&tuned, [&elements(kind, &lhs, COUNT), &elements(kind, &rhs, COUNT)]);
                for (left, right) in [(COUNT, COUNT), (1, COUNT), (COUNT, 1), (1, 1)] {
                    let a = elements(kind, &lhs, left);
                    let b = elements(kind, &rhs, right);
                    assert_eq!(run(&tuned, [&a, &b], COUNT), run(&plain, [&a, &b], COUNT), "{op:?} {kind:?} {isa:?}");
                }
            }
        }
    }

    #[test]
    fn unary_loops_match_their_formulas(words in words()) {
        use UnaryOp as U;
        let exact = [U::Abs, U::Negate, U::Square, U::Sqrt, U::Rsqrt, U::Floor, U::Ceil, U::RoundNearestEven];
        let estimated = [U::Exponential, U::Tanh, U::Sigmoid, U::Logistic, U::Log, U::LogPlusOne, U::Erf, U::Erfc, U::ErfInv];
        for op in exact.into_iter().chain(estimated) {
            for (isa, count) in Isa::available().into_iter().flat_map(|isa| [(isa, 1), (isa, COUNT)]) {
                let x = elements(Kind::F32, &words, count);
                let tuned = tuned::unary(isa, op, Kind::F32).unwrap();
                let plain = op.plain(Kind::F32).unwrap();
                assert_eq!(run(&tuned, [&x], COUNT), run(&plain, [&x], COUNT), "{op:?} {isa:?}");
            }
        }
    }

    #[test]
    fn conversion_loops_match_their_formulas(words in words()) {
        for (isa, from) in Isa::available().into_iter().flat_map(|isa| KINDS.map(|kind| (isa, kind))) {
            for (to, tuned) in KINDS.into_iter().filter_map(|to| Some((to, convert::tuned(isa, from, to)?))) {
                let x = elements(from, &words, COUNT);
                check_words(&tuned, [&x]);
                assert_eq!(run(&tuned, [&x], COUNT), run(&convert::plain(from, to), [&x], COUNT), "{from:?} {to:?}");
            }
        }
    }

    #[test]
    fn select_takes_each_element_from_one_side(pred in words(), on_true in words(), on_false in words()) {
        for (isa, kind) in Isa::available().into_iter().flat_map(|isa| KINDS.map(|kind| (isa, kind))) {
            for broadcast in 0..8 {
                let count = |operand: u32| if broadcast >> operand & 1 == 1 { 1 } else { COUNT };
                let pred = elements(Kind::Bool, &pred, count(0));
                let x = elements(kind, &on_true, count(1));
                let y = elements(kind, &on_false, count(2));
                let sides = x.chunks(kind.width()).cycle().zip(y.chunks(kind.width()).cycle());
                let chosen = pred.iter().cycle().zip(sides).take(COUNT).flat_map(|(&pred, (x, y))| [y, x][usize::from(pred)]);
                let expected: Vec<u8> = chosen.copied().collect();
                if broadcast == 0 {
                    check_words(&ternary::select_on(isa, kind.width()), [&pred, &x, &y]);
                }
                assert_eq!(run(&ternary::select_on(isa, kind.width()), [&pred, &x, &y], COUNT), expected);
            }
        }
    }
}

#[test]
fn integer_quotients_at_the_ends_of_the_range() {
    for (op, expected) in [(BinaryOp::Divide, [i32::MIN, -1, -3]), (BinaryOp::Remainder, [0, 5, -1])] {
        let operands = [[i32::MIN, 5, -7], [-1, 0, 2]];
        let found = run(&op.on(Kind::Signed(32)).unwrap(), operands.each_ref().map(|it| bytemuck::cast_slice(it)), 3);
        assert_eq!(found, bytemuck::cast_slice::<i32, u8>(&expected));
    }
}

#[test]
fn tables_hold_their_formulas_for_every_code() {
    let codes: Vec<u16> = (0..=u16::MAX).rev().collect();
    let codes: &[u8] = bytemuck::cast_slice(&codes);
    for kind in KINDS.into_iter().filter(|kind| matches!(kind, Kind::Small(_))) {
        let count = 1 << (8 * kind.width());
        let operand: Vec<u8> = if kind.width() == 1 { (0..=u8::MAX).rev().collect() } else { codes.to_vec() };
        for op in [UnaryOp::Negate, UnaryOp::Erfc, UnaryOp::Logistic, UnaryOp::IsFinite] {
            let [table, formula] = [op.on(kind), op.plain(kind)].map(Option::unwrap);
            assert!(run(&table, [&operand], count) == run(&formula, [&operand], count), "{op:?} {kind:?}");
            let splat = [&operand[..kind.width()]];
            assert_eq!(run(&table, splat, 3), run(&formula, splat, 3), "{op:?} {kind:?}");
        }
    }
}

#[test]
fn threads_share_a_long_tanh() {
    let x: Vec<f32> = (0..70_001).map(|i| i as f32 / 9000.0 - 4.0).collect();
    let [tuned, plain] = [UnaryOp::Tanh.on(Kind::F32), UnaryOp::Tanh.plain(Kind::F32)].map(Option::unwrap);
    let operand = [bytemuck::cast_slice(&x)];
    assert!(run(&tuned, operand, x.len()) == run(&plain, operand, x.len()));
}

/// Compares the fastest transcendental functions and narrowing conversions with their formulas, on every `step`th f32.
fn sweep(step: usize) {
    use super::Transcendental::{Erf, ErfInv, Erfc, Exp, Log, LogPlusOne, Logistic, Tanh};
    let fastest = *Isa::available().last().unwrap();
    let mut all = (0..=u32::MAX).step_by(step).map(f32::from_bits).peekable();
    while all.peek().is_some() {
        let x: Vec<f32> = all.by_ref().take(1 << 12).collect();
        let first = x[0].to_bits();
        for function in [Exp, Tanh, Logistic, Log, LogPlusOne, Erf, Erfc, ErfInv] {
            let [tuned, plain] = [fastest, Isa::SCALAR].map(|isa| {
                let mut out = vec![0f32; x.len()];
                function.apply(isa, &x, &mut out);
                bytemuck::cast_vec::<f32, u32>(out)
            });
            assert!(tuned == plain, "{function:?} in the block from {first:#x}");
        }
        for to in [F16, BF16] {
            let tuned =
                run(&convert::tuned(fastest, Kind::F32, Kind::Small(to)).unwrap(), [bytemuck::cast_slice(&x)], x.len());
            let plain = x.iter().flat_map(|&x| to.encode(x.into()).to_le_bytes());
            assert!(tuned.into_iter().eq(plain), "to {to:?} in the block from {first:#x}");
        }
    }
}

/// Some of the operands are those that the estimates leave open.
#[test]
fn a_last_partial_vector_has_the_same_bits_and_writes_no_further() {
    use super::Transcendental::{Exp, Logistic, Tanh};
    let x: Vec<f32> = (0..600).map(|i| [i as f32 / 70.0 - 4.0, -90.0, 0.01, 3.0, f32::NAN, -0.0][i % 6]).collect();
    for (function, isa) in
        [Exp, Tanh, Logistic].into_iter().flat_map(|f| Isa::available().into_iter().map(move |isa| (f, isa)))
    {
        for len in (0..34).chain([513, 599]) {
            let [tuned, plain] = [isa, Isa::SCALAR].map(|isa| {
                let mut out = vec![7f32; x.len()];
                function.apply(isa, &x[..len], &mut out[..len]);
                bytemuck::cast_vec::<f32, u32>(out)
            });
            assert!(tuned == plain, "{function:?} of {len} on {isa:?}");
        }
    }
}

#[test]
fn a_sample_of_f32() {
    sweep(9973);
}

#[test]
#[ignore = "takes minutes"]
fn every_f32() {
    sweep(1);
}
