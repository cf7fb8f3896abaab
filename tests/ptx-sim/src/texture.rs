//! Texture objects with contents. They take coordinates in texels, and neither filter nor wrap.

/// What [`Device::add_texture`](crate::Device::add_texture) binds to a handle.
#[derive(Debug, Clone)]
pub struct Texture {
    /// The width, height, depth and number of layers.
    pub size: [usize; 4],
    /// Each texel's channels as `tex` returns them, with x varying fastest.
    pub texels: Vec<[u32; 4]>,
}

impl Texture {
    /// Far from the small handles that launch files use for textures without contents.
    pub(crate) const FIRST_HANDLE: u64 = 1 << 20;

    /// The nearest texel. The coordinates of a layered texture start with the layer.
    pub(crate) fn fetch(&self, coordinates: &[f64], is_layered: bool) -> [u32; 4] {
        let (layer, within) = coordinates.split_at(is_layered.into());
        let place = [within.first(), within.get(1), within.get(2), layer.first()];
        let index = place.iter().zip(self.size).rev().fold(0, |index, (at, side)| {
            index * side + at.map_or(0, |&at| (at as usize).min(side - 1))
        });
        self.texels[index]
    }
}
