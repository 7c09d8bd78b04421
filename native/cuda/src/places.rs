//! Where the current values of each byte of one block are.

use std::collections::BTreeMap;
use std::ops::Range;

use smallvec::SmallVec;

/// Which copy of some bytes is current.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Either will do, since nothing has been written yet.
    Nowhere,
    /// Neither: they are zeros, which are written on the side that first needs them.
    Zeros,
    /// Only the host's.
    Host,
    /// Only the device's.
    Device,
    /// They are equal.
    Both,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Status {
    /// Always the host while there is a writer.
    pub place: Place,
    /// How many users have the host's copy just now.
    pub users: u32,
    /// How many of them may change it without notice.
    pub writers: u32,
}

/// Stretches of one status, which tile a range of host addresses. Neighbours differ.
pub struct Places {
    starts: BTreeMap<usize, Status>,
    end: usize,
}

/// A stretch, cut to the range that was asked for.
pub type Stretch = (Range<usize>, Status);

impl Places {
    pub fn new(bytes: Range<usize>, place: Place) -> Self {
        let whole = (bytes.start, Status { place, users: 0, writers: 0 });
        Self { starts: BTreeMap::from([whole]), end: bytes.end }
    }

    pub fn end(&self) -> usize {
        self.end
    }

    pub fn at(&self, address: usize) -> Status {
        *self.starts.range(..=address).next_back().expect("the address is in the block").1
    }

    /// The stretches of a range of the block, which is not empty, from the last to the first.
    pub fn within(&self, bytes: Range<usize>) -> impl Iterator<Item = Stretch> {
        self.starts.range(..bytes.end).rev().scan(bytes.end, move |end, (&start, &status)| {
            let stretch = start.max(bytes.start)..*end;
            *end = stretch.start;
            (!stretch.is_empty()).then_some((stretch, status))
        })
    }

    /// Gives each stretch of a range the status that `change` makes of it, up to the first failure.
    pub fn change<E>(
        &mut self,
        bytes: Range<usize>,
        mut change: impl FnMut(Range<usize>, Status) -> Result<Status, E>,
    ) -> Result<(), E> {
        for (stretch, old) in self.within(bytes).collect::<SmallVec<[_; 4]>>() {
            let new = change(stretch.clone(), old)?;
            if new != old {
                self.set(stretch, new);
            }
        }
        Ok(())
    }

    /// The range has one status so far.
    fn set(&mut self, Range { start, end }: Range<usize>, status: Status) {
        if end < self.end {
            match self.at(end) {
                next if next == status => _ = self.starts.remove(&end),
                next => _ = self.starts.insert(end, next),
            }
        }
        match self.starts.range(..start).next_back() {
            Some((_, &previous)) if previous == status => _ = self.starts.remove(&start),
            _ => _ = self.starts.insert(start, status),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_changes_agree_with_one_status_for_each_byte() {
        const PLACES: [Place; 3] = [Place::Host, Place::Device, Place::Both];
        let mut random = fastrand::Rng::with_seed(1);
        let (mut places, mut bytes) = (Places::new(100..164, Place::Host), [Place::Host; 64]);
        for _ in 0..5000 {
            let start = random.usize(..64);
            let end = random.usize(start + 1..=64);
            let map: [Place; 3] = std::array::from_fn(|_| PLACES[random.usize(..3)]);
            let mapped = |place: Place| map[place as usize - Place::Host as usize];
            let change = |_, old: Status| Ok::<_, ()>(Status { place: mapped(old.place), ..old });
            places.change(100 + start..100 + end, change).unwrap();
            bytes[start..end].iter_mut().for_each(|place| *place = mapped(*place));

            let found = places
                .within(100..164)
                .flat_map(|(range, status)| range.map(move |_| status.place));
            assert!(found.eq(bytes.into_iter().rev()));
            assert_eq!(places.starts.len(), bytes.chunk_by(|a, b| a == b).count());
        }
    }
}
