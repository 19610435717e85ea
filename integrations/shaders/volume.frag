// Marches a ray through a batch's box of gas, as far as the nearest solid. Lengths are in voxels.
precision highp float;

uniform highp sampler3D gas;    // the batch's texture
uniform highp sampler2D solids; // the depth buffer, once all that is opaque is in it
uniform mat4 to_voxels;

in vec3 world;
flat in mat4 to_world;

out vec4 shown;

const float STEP = 0.7;

vec3 sides;

// The first half of the texture is the gas, and the second the flame's sheet.
vec4 read(vec3 place, float part)
{
    place = clamp(place, vec3(0.5), sides - 0.5) / sides;
    return textureLod(gas, vec3(place.xy, 0.5 * (place.z + part)), 0.0);
}

// A quadratic B-spline from eight linear reads (Sigg and Hadwiger 2005), which hides the voxels.
vec4 read_smoothly(vec3 place, float part)
{
    vec3 share = fract(place);
    vec3 low = floor(place) + 0.5 * share;
    vec3 high = low + 0.5;
    vec4 sum = vec4(0.0);
    for (int corner = 0; corner < 8; corner++) {
        vec3 upper = vec3(corner & 1, (corner >> 1) & 1, corner >> 2);
        vec3 weights = mix(1.0 - share, share, upper);
        sum += weights.x * weights.y * weights.z * read(mix(low, high, upper), part);
    }
    return sum;
}

// The share of the sheet's light that lies within that depth: a thin layer, and a fainter one behind it.
float sheet_within(float depth)
{
    float rest = 1.0 - clamp(depth, 0.0, 1.0);
    return 0.65 * smoothstep(0.0, 0.35, depth) + 0.35 * (1.0 - rest * rest);
}

vec3 voxel_at(vec2 screen, float depth)
{
    vec4 point = to_world * vec4(2.0 * vec3(screen, depth) - 1.0, 1.0);
    return (to_voxels * (point / point.w)).xyz;
}

void main()
{
    sides = vec3(textureSize(gas, 0)) * vec3(1.0, 1.0, 0.5);
    vec2 screen = gl_FragCoord.xy / vec2(textureSize(solids, 0));
    vec3 eye = voxel_at(screen, 0.0);
    vec3 to_far_side = (to_voxels * vec4(world, 1.0)).xyz - eye;
    vec3 way = normalize(to_far_side);
    vec3 entries = (step(way, vec3(0.0)) * sides - eye) * mix(vec3(-1.0), vec3(1.0), step(1e-30, way)) / max(abs(way), 1e-6);
    float near = max(max(entries.x, entries.y), max(entries.z, 0.0));
    float far = min(length(to_far_side), distance(voxel_at(screen, textureLod(solids, screen, 0.0).r), eye));

    vec3 light = vec3(0.0);
    float passed = 1.0;
    float last = read(eye + near * way, 1.0).a;
    float stride = STEP * (0.5 + 0.5 * fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))));
    for (int count = 0; count < 2400 && near < far && passed > 0.002; count++) {
        stride = min(stride, far - near);
        near += stride;
        vec3 end = eye + near * way;
        vec4 here = read(end - 0.5 * stride * way, 0.0);
        if (dot(here, vec4(1.0)) > 0.002) {
            here = read_smoothly(end - 0.5 * stride * way, 0.0);
        }
        vec4 sheet = read(end, 1.0);
        if (max(sheet.a, last) > -2.5) {
            sheet = read_smoothly(end, 1.0);
            float middle = 0.5 * (sheet.a + last);
            float reach = max(0.5 * abs(sheet.a - last), 0.01);
            here.rgb += sheet.rgb * (sheet_within(middle + reach) - sheet_within(middle - reach)) / (2.0 * reach);
        }
        last = sheet.a;
        float depth = here.a * stride;
        light += passed * stride * here.rgb * (depth > 0.01 ? (1.0 - exp(-depth)) / depth : 1.0);
        passed *= exp(-depth);
        stride = STEP;
    }
    shown = vec4(light, 1.0 - passed);
}
