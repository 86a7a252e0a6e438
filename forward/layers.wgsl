// Blended surfaces, sorted in each pixel. See layers.go.

@group(3) @binding(0) var<uniform> layer: vec4i; // X counts from the nearest, and Y is the last.
@group(3) @binding(1) var even_layers: texture_depth_2d_array;
@group(3) @binding(2) var odd_layers: texture_depth_2d_array;

// Returns the depth of one of a pixel's layers, which is 0 if it has fewer.
fn layer_depth(pixel: vec4f, index: i32) -> f32 {
    let at = vec2i(pixel.xy);
    let held = clamp(index, 0, layer.y);
    return select(textureLoad(even_layers, at, held / 2, 0), textureLoad(odd_layers, at, held / 2, 0), (held & 1) == 1);
}

// Keeps what is behind the layer before. Surfaces that only rounding parts are one layer.
@fragment
fn peel_fragment(in: Point, @builtin(front_facing) anticlockwise: bool) {
    let absent = is_absent(base_color(in).a, is_front(in, anticlockwise));
    if absent || (layer.x > 0 && in.pixel.z >= 0.9999995 * layer_depth(in.pixel, layer.x - 1)) {
        discard;
    }
}

// Reports whether a fragment is nearest to this layer. It may lie on none: the
// layers have one sample, and a triangle's edge may miss that. So each is drawn just once.
fn is_in_layer(pixel: vec4f) -> bool {
    let own = layer_depth(pixel, layer.x);
    let in_front = layer.x > 0 && 2.0 * pixel.z >= own + layer_depth(pixel, layer.x - 1);
    let behind = layer.x < layer.y && 2.0 * pixel.z < own + layer_depth(pixel, layer.x + 1);
    return !in_front && !behind;
}

@fragment
fn plain_layer_fragment(in: Point, @builtin(front_facing) anticlockwise: bool) -> @location(0) vec4f {
    let c = plain_color(in, anticlockwise, is_in_layer(in.pixel));
    if c.a < 0.0 {
        discard;
    }
    return c;
}

@fragment
fn mapped_layer_fragment(in: MappedPoint, @builtin(front_facing) anticlockwise: bool) -> @location(0) vec4f {
    let c = mapped_color(in, anticlockwise, is_in_layer(in.pixel));
    if c.a < 0.0 {
        discard;
    }
    return c;
}
