//! Matrices of random layout, among slots that betray a stray read or write.

use fastrand::Rng;
use nd4j_array::{DType, Run, Scratch, View};
use nd4j_kernels::Isa;
use nd4j_kernels::convert::convert_line;
use nd4j_linalg::Matrix;

const FILLER: f64 = 77.0;

pub struct Grid {
    memory: Scratch,
    shape: [usize; 2],
    margin: usize,
    transposed: bool,
    reversed: bool,
}

impl Grid {
    pub fn new(rng: &mut Rng, dtype: DType, shape: [usize; 2], value: fn(&mut Rng) -> f64) -> Self {
        let (transposed, reversed, margin) = (rng.bool(), rng.u8(..8) == 0, rng.usize(..2));
        let [outer, inner] = if transposed { [shape[1], shape[0]] } else { shape };
        let step = 1 + usize::from(rng.u8(..5) == 0);
        let memory = Scratch::new(dtype, &[outer + 2 * margin, inner + 2 * margin, step]).unwrap();
        let all = memory.view().as_line().unwrap();
        convert_line(Isa::best(), Run::repeat(&mut { FILLER }, all.len()).into(), all);
        let mut grid = Self { memory, shape, margin, transposed, reversed };
        grid.write(&(0..outer * inner).map(|_| value(rng)).collect::<Vec<_>>());
        grid
    }

    /// The matrix within memory of any type that has this grid's extent.
    fn locate<'a>(&self, memory: &View<'a>) -> Matrix<'a> {
        let plane = memory.index(2, 0);
        let plane = if self.transposed { plane.transposed() } else { plane };
        let view =
            plane.narrow(0, self.margin, self.shape[0]).narrow(1, self.margin, self.shape[1]);
        Matrix::of(&if self.reversed { view.reversed(0) } else { view }).unwrap()
    }

    pub fn matrix(&self) -> Matrix<'_> {
        self.locate(self.memory.view())
    }

    /// Integers keep their low bits.
    pub fn write(&mut self, values: &[f64]) {
        let (isa, matrix, mut values) = (Isa::best(), self.matrix(), values.to_vec());
        for (i, row) in values.chunks_mut(self.shape[1].max(1)).enumerate() {
            convert_line(isa, Run::of(row).into(), matrix.row(i));
        }
    }

    /// The elements in row-major order. Panics if any other slot has changed.
    pub fn read(&self) -> Vec<f64> {
        let copy = Scratch::new(DType::F64, &self.memory.view().shape()).unwrap();
        let all = copy.view().as_line().unwrap();
        convert_line(Isa::best(), self.memory.view().as_line().unwrap(), all);
        let (matrix, mut values) = (self.locate(copy.view()), Vec::new());
        for row in (0..self.shape[0]).map(|i| matrix.row(i).run::<f64>()) {
            for j in 0..row.len() {
                values.push(row.get(j));
                row.set(j, FILLER);
            }
        }
        assert!((0..all.len()).all(|i| all.run::<f64>().get(i) == FILLER), "a stray write");
        values
    }
}
