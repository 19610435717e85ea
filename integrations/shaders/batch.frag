// Every batch but a volume. Without the soft edges, it is an engine's unlit particle shader.
precision highp float;

uniform highp sampler2D picture; // the batch's texture
uniform highp sampler2D solids;  // the depth buffer, once all that is opaque is in it

in vec3 world;
in vec2 texture_place;
in vec4 tint;
in float fade_depth;
flat in mat4 to_world;

out vec4 shown;

void main()
{
    shown = tint * texture(picture, texture_place);
    if (fade_depth > 0.0) {
        vec2 screen = gl_FragCoord.xy / vec2(textureSize(solids, 0));
        vec4 behind = to_world * vec4(2.0 * vec3(screen, textureLod(solids, screen, 0.0).r) - 1.0, 1.0);
        shown *= smoothstep(0.0, fade_depth, distance(behind.xyz / behind.w, world));
    }
}
