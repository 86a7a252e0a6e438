// Draws ImGui's triangles. Their colours, and the textures', are sRGB and stay so.

@group(0) @binding(0) var<uniform> size: vec4f; // Of the target, in points.
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var picture_sampler: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn vertex(@location(0) position: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Corner {
    return Corner(vec4f(position / size.xy * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv, color);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    return in.color * textureSample(picture, picture_sampler, in.uv);
}
