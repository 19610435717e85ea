// Wick's own tone curve, from a picture of linear light to sRGB. The background shows where the picture's alpha is low.
precision highp float;

uniform highp sampler2D picture;
uniform vec3 background;

out vec4 shown;

void main()
{
    vec4 light = max(texelFetch(picture, ivec2(gl_FragCoord.xy), 0), 0.0);
    float peak = max(max(light.r, light.g), max(light.b, 1e-9));
    vec3 x = light.rgb + peak * peak / (peak + 8.0) * vec3(0.02, 0.16, 0.11 * min(4.0 * light.g / peak, 1.0));
    vec3 toned = x * (x + 0.35) / (x * (x + 0.65) + 0.4);
    toned += background * max(1.0 - light.a, 0.0) * (1.0 - toned);
    shown = vec4(mix(12.92 * toned, 1.055 * pow(toned, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, toned)), 1.0);
}
