// Takes Sheet, Motion, their samplers, UV and Seconds. Gives linear light, and the share of the background that it hides.
float2 pixels = float2({{cell_width}}, {{cell_height}});
float2 grid = float2({{columns}}, {{rows}});
float footprint = max(length(ddx(UV) * pixels), length(ddy(UV) * pixels));
float level = clamp(log2(footprint), 0.0, {{last_level}});
float2 inset = 0.5 * exp2(ceil(level)) / pixels; // so that no neighbouring cell bleeds in

float place = clamp(Seconds * {{fps}}, 0.0, {{frames}} - 1.0);
{{?loop}}place = frac(Seconds * {{fps}} / {{frames}}) * {{frames}};
float share = frac(place);

float2 flow = float2(0.0, 0.0);
float4 color = float4(0.0, 0.0, 0.0, 0.0);
for (int later = 0; later < 2; later++) {
    float cell = floor(place) + later + 0.5 < {{frames}} ? floor(place) + later : 0.0;
    float row = floor((cell + 0.5) / grid.x);
    float2 corner = float2(cell - row * grid.x, lerp(grid.y - 1.0 - row, row, {{v_down}}));
{{?motion}}    if (later == 0) {
{{?motion}}        float2 stored = Motion.SampleLevel(MotionSampler, (corner + clamp(UV, inset, 1.0 - inset)) / grid, level).rg;
{{?motion}}        flow = (2.0 * stored - 1.0) * {{motion_scale}};
{{?motion}}    }
    float2 warped = clamp(UV + (later - share) * flow, inset, 1.0 - inset);
    color += Sheet.SampleLevel(SheetSampler, (corner + warped) / grid, level) * (later == 0 ? 1.0 - share : share);
}
// A coarse mipmap reaches the cell's edge, which would show if its texels were wider than the screen's pixels.
float2 inside = smoothstep(0.0, max(exp2(ceil(level)) - footprint, 0.001), min(UV, 1.0 - UV) * pixels);
return color * (inside.x * inside.x) * (inside.y * inside.y) * float4({{scale}}, {{scale}}, {{scale}}, 1.0);
