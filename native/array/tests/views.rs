//! Views, walks and overlap, set against the naive enumeration of their slots.

use std::collections::HashSet;

use fastrand::Rng;
use nd4j_array::{Axes, Overlap, Pairs, Positions, Region, View};

/// Offset, shape and strides.
#[derive(Debug)]
struct Layout(i64, Vec<i64>, Vec<i64>);

impl Layout {
    fn slots(&self) -> Vec<i64> {
        let Self(offset, shape, strides) = self;
        shape.iter().zip(strides).fold(vec![*offset], |slots, (&len, &stride)| {
            slots.iter().flat_map(|slot| (0..len).map(move |i| slot + i * stride)).collect()
        })
    }

    fn view<'a>(&self, region: Region<'a>) -> nd4j_array::Result<View<'a>> {
        View::new(region, self.0, &self.1, &self.2)
    }

    /// Any strides at all, which may collide or leave the buffer.
    fn wild(rng: &mut Rng) -> Self {
        let rank = rng.usize(0..4);
        let shape = (0..rank).map(|_| rng.i64(0..5)).collect();
        Self(rng.i64(-2..66), shape, (0..rank).map(|_| rng.i64(-9..10)).collect())
    }

    /// A permuted, padded, stepped and reflected block of the given shape.
    fn block(rng: &mut Rng, shape: &[i64]) -> Self {
        let mut order: Vec<_> = (0..shape.len()).collect();
        rng.shuffle(&mut order);
        let (mut strides, mut offset, mut step) = (vec![0; shape.len()], 0, rng.i64(1..3));
        for axis in order {
            let reflected = rng.u8(..6) == 0;
            strides[axis] = if reflected { -step } else { step };
            offset += if reflected { step * (shape[axis] - 1) } else { 0 };
            step *= shape[axis] + rng.i64(0..2);
        }
        Self(offset, shape.to_vec(), strides)
    }
}

/// A buffer in which each slot holds its own number.
fn numbered(len: i64) -> Vec<i64> {
    (0..len).collect()
}

#[test]
fn a_view_is_accepted_exactly_when_its_slots_are_inside() {
    let (mut rng, mut memory) = (Rng::with_seed(1), numbered(64));
    for _ in 0..50_000 {
        let layout = Layout::wild(&mut rng);
        let inside = layout.slots().iter().all(|slot| (0..64).contains(slot));
        assert_eq!(layout.view(Region::of(&mut memory)).is_ok(), inside, "{layout:?}");
    }
}

#[test]
fn arithmetic_that_would_wrap_is_refused() {
    let mut memory = numbered(8);
    let region = Region::of(&mut memory);
    for layout in [
        Layout(0, vec![5], vec![1 << 62]),
        Layout(0, vec![2, 2], vec![i64::MAX, i64::MAX]),
        Layout(i64::MAX, vec![2], vec![1]),
        Layout(i64::MIN, vec![2], vec![-1]),
        Layout(0, vec![1 << 32, 1 << 32], vec![0, 0]),
        Layout(0, vec![-1, -1], vec![0, 0]),
        Layout(0, vec![1; 33], vec![0; 33]),
        Layout(0, vec![1], vec![]),
    ] {
        assert!(layout.view(region).is_err(), "{layout:?}");
    }
    for (n, offset, increment) in
        [(5, 0, 1 << 62), (2, 0, i64::MIN), (usize::MAX, 0, 1), (1, -1, 1)]
    {
        assert!(region.vector::<i64>(n, offset, increment).is_err());
    }
    assert!(region.vector::<f64>(1, 0, 1).is_err());
}

#[test]
fn a_negative_increment_starts_at_the_far_end() {
    let mut memory = numbered(8);
    let run = Region::of(&mut memory).vector::<i64>(3, 1, -3).unwrap();
    assert_eq!([run.get(0), run.get(1), run.get(2)], [7, 4, 1]);
}

#[test]
fn walks_visit_each_position_once_with_its_partner() {
    let shapes: [&[i64]; 12] = [
        &[],
        &[7],
        &[6, 4],
        &[4, 6],
        &[2, 3, 4],
        &[3, 1, 8],
        &[300, 3],
        &[3, 300],
        &[150, 260],
        &[260, 150],
        &[13, 20, 150],
        &[39_000],
    ];
    let (mut rng, mut memory) = (Rng::with_seed(2), numbered(200_000));
    let region = Region::of(&mut memory);
    for (a, b) in shapes.iter().flat_map(|a| shapes.map(|b| (a, b))).cycle().take(1000) {
        let layouts = [Layout::block(&mut rng, a), Layout::block(&mut rng, b)];
        let [xs, ys] = layouts.each_ref().map(Layout::slots);
        let shorter = xs.len().min(ys.len());
        let n = if rng.bool() { shorter } else { rng.usize(0..=shorter) };
        let [x, y] = layouts.each_ref().map(|layout| layout.view(region).unwrap());
        let (x, y) = (x.prefix::<i64>(n).unwrap(), y.prefix::<i64>(n).unwrap());

        let visit = |pairs: Pairs<i64, i64>| {
            let mut seen = Vec::new();
            for task in 0..pairs.tasks() {
                pairs
                    .for_each(task, |x, y| seen.extend((0..x.len()).map(|i| (x.get(i), y.get(i)))));
            }
            seen
        };
        let mut expected: Vec<_> = xs.iter().copied().zip(ys).take(n).collect();
        assert!(visit(Pairs::in_order(x, y)) == expected, "{layouts:?}, n = {n}");
        let mut seen = visit(Pairs::new(x, y));
        seen.sort_unstable();
        expected.sort_unstable();
        assert!(seen == expected, "{layouts:?}, n = {n}");

        let (positions, mut found) = (Positions::new(x), vec![-1; n]);
        for task in 0..positions.tasks() {
            positions.for_each(task, |run, first, step| {
                (0..run.len()).for_each(|i| found[first + i * step] = run.get(i));
            });
        }
        assert!(found == xs[..n], "{layouts:?}, n = {n}");
    }
}

#[test]
fn overlap_is_never_missed() {
    let (mut rng, mut memory) = (Rng::with_seed(3), numbered(64));
    let region = Region::of(&mut memory);
    for _ in 0..200_000 {
        let layouts = [Layout::wild(&mut rng), Layout::wild(&mut rng)];
        let [Ok(x), Ok(y)] = layouts.each_ref().map(|layout| layout.view(region)) else { continue };
        let [xs, ys] = layouts.each_ref().map(Layout::slots);
        match x.elements::<i64>().overlap(y.elements::<i64>()) {
            Overlap::None => assert!(xs.iter().all(|slot| !ys.contains(slot)), "{layouts:?}"),
            Overlap::Same => assert_eq!(xs, ys),
            Overlap::Partial => {}
        }
        let repeats = xs.iter().collect::<HashSet<_>>().len() < xs.len();
        assert!(!repeats || x.elements::<i64>().repeats_slots(), "{layouts:?}");
    }
}

#[test]
fn columns_of_one_matrix_do_not_overlap() {
    let mut memory = numbered(64);
    let region = Region::of(&mut memory);
    let [a, b] = [1, 5].map(|column| Layout(column, vec![8], vec![8]).view(region).unwrap());
    assert_eq!(a.elements::<i64>().overlap(b.elements::<i64>()), Overlap::None);
    assert!(!a.elements::<i64>().repeats_slots());
}

#[test]
fn complex_pairs_are_the_same_slots_two_by_two() {
    let (mut rng, mut memory) = (Rng::with_seed(4), numbered(4096));
    let region = Region::of(&mut memory);
    let mut direct = 0;
    for _ in 0..2000 {
        let shape = [rng.i64(1..5), rng.i64(1..5), 2];
        let layout = Layout::block(&mut rng, &shape);
        let (view, mut axes, mut seen) = (layout.view(region).unwrap(), Axes::new(), Vec::new());
        let Some(z) = view.elements::<i64>().as_complex(&mut axes) else { continue };
        Pairs::in_order(z, z).for_each(0, |run, _| {
            seen.extend((0..run.len()).flat_map(|i| [run.get(i).re, run.get(i).im]));
        });
        assert_eq!(seen, layout.slots());
        direct += 1;
    }
    assert!(direct > 50);
}
