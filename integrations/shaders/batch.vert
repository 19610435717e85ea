// The vertices of every batch.
uniform mat4 view_projection;

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 3) in float softness;

out vec3 world;
out vec2 texture_place;
out vec4 tint;
out float fade_depth;
flat out mat4 to_world;

void main()
{
    gl_Position = view_projection * vec4(position, 1.0);
    world = position;
    texture_place = uv;
    tint = color;
    fade_depth = softness;
    to_world = inverse(view_projection);
}
