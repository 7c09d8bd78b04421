//! Views of views and the walk over several, set against indexing done by hand.

use fastrand::Rng;
use nd4j_array::{DType, Line, Lockstep, Overlap, Region, Scratch, View};

/// The value at some indices. Every buffer here holds its slots' own numbers.
fn at(view: &View, indices: &[usize]) -> i64 {
    let scalar = indices.iter().fold(view.clone(), |view, &index| view.index(0, index));
    scalar.as_line().unwrap().run::<i64>().get(0)
}

fn all_indices(shape: &[usize]) -> Vec<Vec<usize>> {
    shape.iter().fold(vec![vec![]], |all, &len| {
        all.iter()
            .flat_map(|head| (0..len).map(move |i| [head.as_slice(), &[i]].concat()))
            .collect()
    })
}

fn values(view: &View) -> Vec<i64> {
    all_indices(&view.shape()).iter().map(|indices| at(view, indices)).collect()
}

fn numbered(len: i64) -> Vec<i64> {
    (0..len).collect()
}

#[test]
fn derived_views_reach_the_right_slots() {
    let mut memory = numbered(24);
    let cube = View::new(Region::of(&mut memory), 0, &[2, 3, 4], &[12, 4, 1]).unwrap();
    assert_eq!(values(&cube), numbered(24));
    assert_eq!(values(&cube.index(2, 1)), [1, 5, 9, 13, 17, 21]);
    assert_eq!(values(&cube.index(0, 1).narrow(1, 1, 2).reversed(0)), [21, 22, 17, 18, 13, 14]);
    assert_eq!(values(&cube.diagonal(2, 1)), [0, 5, 10, 12, 17, 22]);
    assert_eq!(values(&cube.index(0, 0).stepped(1, 3, 2, -2)), [3, 1, 7, 5, 11, 9]);
    assert_eq!(values(&cube.index(2, 0).stepped(1, 1, 1, i64::MIN)), [4, 16]);
    assert!(cube.stepped(0, 9, 0, 1).is_empty());
    assert_eq!(at(&cube.permuted(&[2, 0, 1]), &[3, 1, 0]), 15);
    assert_eq!(at(&cube.transposed(), &[3, 0, 1]), 15);
    let pair = cube.index(1, 0).index(1, 0);
    assert_eq!(values(&pair.repeated(1, 2)), [0, 0, 12, 12]);
    assert_eq!(values(&pair.broadcast_to(&[2, 2]).unwrap()), [0, 12, 0, 12]);
    assert!(pair.broadcast_to(&[2, 3]).is_none() && pair.repeated(0, 2).repeats_slots());
    assert!(cube.narrow(1, 3, 0).is_empty());
    assert_eq!((cube.axis(-1).unwrap(), cube.axis(0).unwrap()), (2, 0));
    assert_eq!(cube.axis(3).unwrap_err().to_string(), "shape [2, 3, 4] has no axis 3");
}

#[test]
#[should_panic]
fn a_position_past_the_end_is_a_bug() {
    _ = Scratch::new(DType::F32, &[2, 3]).unwrap().view().narrow(1, 2, 2);
}

#[test]
#[should_panic]
fn a_step_past_the_end_is_a_bug() {
    _ = Scratch::new(DType::F32, &[5]).unwrap().view().stepped(0, 1, 3, 2);
}

#[test]
fn a_reshaped_view_keeps_row_major_order_or_is_refused() {
    let mut memory = numbered(48);
    let block = View::new(Region::of(&mut memory), 0, &[2, 3, 4], &[24, 4, 1]).unwrap();
    for shape in [&[2, 12][..], &[2, 1, 2, 6], &[1, 2, 4, 3, 1]] {
        assert_eq!(values(&block.reshaped(shape).unwrap()), values(&block));
    }
    for shape in [&[24][..], &[3, 8], &[2, 13]] {
        assert!(block.reshaped(shape).is_none());
    }
    assert!(block.as_line().is_none());
}

#[test]
fn lockstep_visits_each_position_once() {
    let (mut rng, mut memory) = (Rng::with_seed(1), numbered(1 << 17));
    let region = Region::of(&mut memory);
    for trial in 0..200 {
        let limit = if trial % 20 == 0 { (2, 200) } else { (4, 7) };
        let shape: Vec<_> = (0..rng.usize(0..=limit.0)).map(|_| rng.i64(1..limit.1)).collect();
        let views = [(); 3].map(|()| {
            let mut order: Vec<_> = (0..shape.len()).collect();
            rng.shuffle(&mut order);
            let (mut strides, mut step) = (vec![0; shape.len()], rng.i64(1..3));
            for axis in order {
                strides[axis] = if rng.u8(..8) == 0 { 0 } else { step };
                step *= shape[axis] + rng.i64(0..2);
            }
            View::new(region, 0, &shape, &strides).unwrap()
        });
        let lockstep = Lockstep::weighted(views.each_ref(), 1 << rng.u8(..16));
        let mut visited = Vec::new();
        for task in 0..lockstep.tasks() {
            lockstep.for_each(task, |lines| {
                assert_eq!(lines.map(Line::stride), lockstep.strides());
                visited.extend((0..lines[0].len()).map(|i| lines.map(|x| x.run::<i64>().get(i))));
            });
        }
        let mut in_sheets = Vec::new();
        for task in 0..lockstep.tasks() {
            lockstep.for_each_sheet(task, |sheets| {
                let indices = all_indices(&sheets[0].shape());
                in_sheets.extend(
                    indices.iter().map(|i| sheets.map(|x| x.row(i[0]).run::<i64>().get(i[1]))),
                );
            });
        }
        assert_eq!(in_sheets, visited);
        let positions = all_indices(&views[0].shape());
        let mut expected: Vec<_> =
            positions.iter().map(|indices| views.each_ref().map(|x| at(x, indices))).collect();
        visited.sort_unstable();
        expected.sort_unstable();
        assert_eq!(visited, expected);
    }
}

#[test]
fn a_line_may_replace_only_itself_or_a_stranger() {
    let mut memory = numbered(30);
    let region = Region::of(&mut memory);
    let line = |offset, stride| Line::from(region.vector::<i64>(5, offset, stride).unwrap());
    for offset in 0..25 {
        let (apart, inside) = (!(6..15).contains(&offset), (10..15).contains(&offset));
        assert_eq!(line(10, 1).may_replace(line(offset, 1)), apart || offset == 10);
        assert_eq!(line(10, 1).may_replace(line(offset, 0)), !inside);
        let overlap = View::from(line(10, 1)).overlap(&line(offset, 1).into());
        assert_eq!((overlap == Overlap::None, overlap == Overlap::Same), (apart, offset == 10));
    }
}

#[test]
fn independent_runs_are_the_same_or_share_no_slot() {
    let (mut rng, mut memory) = (Rng::with_seed(3), numbered(40));
    let region = Region::of(&mut memory);
    let mut allowed = 0;
    for _ in 0..20_000 {
        let n = rng.usize(1..5);
        let runs = [(); 2].map(|()| region.vector::<i64>(n, rng.i64(0..20), rng.i64(-1..4)));
        let [x, y] = runs.map(Result::unwrap);
        if x.is_independent_of(y) {
            let [x, y] = [x, y].map(|run| values(&Line::from(run).into()));
            assert!(x.is_sorted_by(|a, b| a < b) && y.is_sorted_by(|a, b| a < b));
            assert!(x == y || x.iter().all(|slot| !y.contains(slot)));
            allowed += 1;
        }
    }
    assert!(allowed > 1000);
}

#[test]
fn a_sheet_never_replaces_what_it_partly_overlaps() {
    let (mut rng, mut memory) = (Rng::with_seed(2), numbered(60));
    let region = Region::of(&mut memory);
    let mut allowed = 0;
    for _ in 0..20_000 {
        let shape = [rng.i64(1..4), rng.i64(1..4)];
        let [x, z] = [(); 2].map(|()| {
            View::new(region, rng.i64(16..28), &shape, &[rng.i64(-2..5), rng.i64(-2..5)]).unwrap()
        });
        if z.as_sheet().unwrap().may_replace(x.as_sheet().unwrap()) {
            let (read, written) = (values(&x), values(&z));
            assert!((1..written.len()).all(|k| !written[..k].contains(&written[k])));
            assert!(read == written || read.iter().all(|slot| !written.contains(slot)));
            allowed += 1;
        }
    }
    assert!(allowed > 1000);
}

#[test]
fn scratch_is_zeroed_and_refuses_impossible_sizes() {
    assert_eq!(values(Scratch::new(DType::I64, &[2, 2]).unwrap().view()), [0; 4]);
    assert!(Scratch::new(DType::I64, &[1 << 40, 1 << 40]).is_err());
    assert!(Scratch::new(DType::I64, &[1 << 58]).is_err());
}
