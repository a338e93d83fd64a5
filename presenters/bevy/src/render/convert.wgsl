// Copies a camera's picture to premultiplied sRGB, and back. The camera's space is LINEAR, SRGB or OKLAB.

#import bevy_render::color_operations::{linear_to_srgb, srgb_to_linear, linear_rgb_to_oklab, oklab_to_linear_rgb}

@group(0) @binding(0) var source: texture_2d<f32>;

@fragment
fn to_srgb(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = textureLoad(source, vec2<i32>(position.xy), 0);
    var color = pixel.rgb;
#ifdef OKLAB
    color = oklab_to_linear_rgb(color);
#endif
#ifndef SRGB
    color = linear_to_srgb(color);
#endif
    let alpha = saturate(pixel.a);
    return vec4(saturate(color) * alpha, alpha);
}

@fragment
fn from_srgb(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = textureLoad(source, vec2<i32>(position.xy), 0);
    // Where the picture is still clear, it is left as it was.
    if pixel.a == 0.0 {
        discard;
    }
    var color = pixel.rgb / pixel.a;
#ifndef SRGB
    color = srgb_to_linear(color);
#endif
#ifdef OKLAB
    color = linear_rgb_to_oklab(color);
#endif
    return vec4(color, pixel.a);
}
