//! A model's weights, mapped from a safetensors file.

use std::fs::File;
use std::ops::Range;
use std::path::Path;

use memmap2::Mmap;
use safetensors::tensor::{Metadata, TensorView};
use safetensors::{Dtype, SafeTensors};

use crate::error::Fault;

pub(crate) const WEIGHTS_FILE: &str = "model.safetensors";

/// The mapped weights of a model in the store.
pub(crate) struct Weights {
    file: File,
    map: Mmap,
    data_start: usize,
    metadata: Metadata,
}

/// The bytes of one tensor in its file, which are known to be aligned 32-bit floats.
pub(crate) struct Tensor(Range<usize>);

/// Mapping lets processes share the weights, and reads only the rows of the vocabulary in use.
#[allow(unsafe_code, reason = "no file can be mapped without it")]
fn map(path: &Path) -> Result<(File, Mmap), Fault> {
    let file = File::open(path).map_err(Fault::in_file(WEIGHTS_FILE))?;
    // SAFETY: the store replaces a file and never changes one, and any bytes are valid floats.
    let map = unsafe { Mmap::map(&file) }.map_err(Fault::in_file(WEIGHTS_FILE))?;
    Ok((file, map))
}

impl Weights {
    pub fn open(folder: &Path) -> Result<Self, Fault> {
        let (file, map) = map(&folder.join(WEIGHTS_FILE))?;
        let (header, metadata) =
            SafeTensors::read_metadata(&map).map_err(Fault::in_file(WEIGHTS_FILE))?;
        Ok(Self { file, map, data_start: size_of::<u64>() + header, metadata })
    }

    /// Whether the file is as long as when it was mapped. Reading past its end would kill the process.
    pub fn is_whole(&self) -> bool {
        self.file.metadata().is_ok_and(|file| file.len() == self.map.len() as u64)
    }

    /// The tensor of this name, which must have this shape.
    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor, Fault> {
        let info =
            self.metadata.info(name).filter(|it| it.dtype == Dtype::F32 && it.shape == shape);
        let bytes =
            info.map(|it| self.data_start + it.data_offsets.0..self.data_start + it.data_offsets.1);
        bytes.filter(|bytes| bytes.start % size_of::<f32>() == 0).map(Tensor).ok_or_else(|| {
            Fault::Damaged(format!("{WEIGHTS_FILE} has no {name} of the shape {shape:?}"))
        })
    }

    pub fn values(&self, tensor: &Tensor) -> &[f32] {
        bytemuck::cast_slice(&self.map[tensor.0.clone()])
    }
}

/// Copies weights into the one form that can be used where it lies: aligned 32-bit floats, under
/// the names of a bare BERT. Published files differ in all three.
pub(crate) fn import(from: &Path, to: &Path) -> Result<(), Fault> {
    let (_, map) = map(&from.join(WEIGHTS_FILE))?;
    let source = SafeTensors::deserialize(&map).map_err(Fault::in_file(WEIGHTS_FILE))?;
    let mut converted = Vec::new();
    for (name, tensor) in source.iter() {
        let widened = |widen: fn(u16) -> f32| -> Vec<u8> {
            let halves = tensor.data().as_chunks().0.iter();
            halves.flat_map(|&half| widen(u16::from_le_bytes(half)).to_le_bytes()).collect()
        };
        let bytes = match tensor.dtype() {
            Dtype::F32 => std::borrow::Cow::Borrowed(tensor.data()),
            Dtype::F16 => widened(from_half).into(),
            Dtype::BF16 => widened(|bits| f32::from_bits(u32::from(bits) << 16)).into(),
            _ if name.ends_with("_ids") => continue,
            other => return Err(Fault::Unsupported(format!("its weights are of type {other}"))),
        };
        let name = name.trim_start_matches("bert.").trim_start_matches("roberta.");
        let name = name.replace(".gamma", ".weight").replace(".beta", ".bias");
        converted.push((name, tensor.shape().to_vec(), bytes));
    }
    let views = converted
        .iter()
        .map(|(name, shape, bytes)| Ok((name, TensorView::new(Dtype::F32, shape.clone(), bytes)?)));
    views
        .collect::<Result<Vec<_>, _>>()
        .and_then(|views| safetensors::serialize_to_file(views, None, &to.join(WEIGHTS_FILE)))
        .map_err(Fault::in_file(WEIGHTS_FILE))
}

/// A finite 16-bit float: the same bits in wider fields, scaled by the difference of the biases.
fn from_half(bits: u16) -> f32 {
    let (sign, rest) = (u32::from(bits & 0x8000) << 16, u32::from(bits & 0x7fff) << 13);
    f32::from_bits(sign | rest) * 2.0_f32.powi(112)
}
