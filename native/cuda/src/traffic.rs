//! Counts what each kind of op has cost, so that a user can see why a program is slow.

use std::collections::BTreeMap;

/// The totals of one op.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Tasks that ran on the GPU.
    pub on_device: u64,
    /// Calls that ran on the host although they were large, or their data was on the GPU.
    pub fallbacks: u64,
    /// Copies to the GPU.
    pub uploads: u64,
    /// Their bytes.
    pub uploaded_bytes: u64,
    /// Copies from the GPU, each of which waits for it.
    pub downloads: u64,
    /// Their bytes.
    pub downloaded_bytes: u64,
}

#[derive(Default)]
pub struct Traffic {
    by_op: BTreeMap<&'static str, Counts>,
    /// What the op in hand has cost so far.
    pub pending: Counts,
}

impl Traffic {
    /// Charges the pending counts to an op.
    pub fn charge(&mut self, name: &'static str) {
        let new = std::mem::take(&mut self.pending);
        if new != Counts::default() {
            let total = self.by_op.entry(name).or_default();
            total.on_device += new.on_device;
            total.fallbacks += new.fallbacks;
            total.uploads += new.uploads;
            total.uploaded_bytes += new.uploaded_bytes;
            total.downloads += new.downloads;
            total.downloaded_bytes += new.downloaded_bytes;
        }
    }

    pub fn totals(&self) -> Vec<(&'static str, Counts)> {
        self.by_op.iter().map(|(&name, &counts)| (name, counts)).collect()
    }
}
