// Reading a page's palettes. Each shader declares page_palettes for itself, since some write it.

fn load_matrix(at: u32) -> Affine {
    return Affine(page_palettes[at], page_palettes[at + 1u], page_palettes[at + 2u]);
}

fn load_weight(at: u32, morph: u32) -> f32 {
    return page_palettes[at + morph / 4u][morph % 4u];
}
