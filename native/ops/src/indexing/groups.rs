//! Rows sorted by the number of the group that each belongs to.

use nd4j_array::Result;

use crate::custom::arguments::check_indices;
use crate::custom::zeroed;

pub struct Groups {
    /// Where each group begins in `order`, and where the last ends.
    starts: Vec<usize>,
    /// The rows, group by group. It is left empty if they are in that order already.
    order: Vec<usize>,
}

impl Groups {
    /// Checks that each row's group is below `count`.
    pub fn new(ids: &[i64], count: usize) -> Result<Self> {
        check_indices(ids, count)?;
        let mut starts = zeroed::<usize>(count + 1)?;
        ids.iter().for_each(|&id| starts[id as usize] += 1);
        starts.iter_mut().fold(0, |start, slot| start + std::mem::replace(slot, start));
        if ids.is_sorted() {
            return Ok(Self { starts, order: Vec::new() });
        }
        let mut order = zeroed(ids.len())?;
        for (row, &id) in ids.iter().enumerate() {
            order[starts[id as usize]] = row;
            starts[id as usize] += 1;
        }
        // Each start has moved on to the next one.
        starts.copy_within(..count, 1);
        starts[0] = 0;
        Ok(Self { starts, order })
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of rows in all groups.
    pub fn rows(&self) -> usize {
        self.starts[self.count()]
    }

    /// Whether no row's group is below that of the row before.
    pub fn is_sorted(&self) -> bool {
        self.order.is_empty()
    }

    /// The rows of one group, in ascending order.
    #[inline(always)]
    pub fn members(
        &self,
        group: usize,
    ) -> impl ExactSizeIterator<Item = usize> + DoubleEndedIterator {
        let places = self.starts[group]..self.starts[group + 1];
        places.map(|place| self.order.get(place).copied().unwrap_or(place))
    }
}
