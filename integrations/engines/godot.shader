// Plays a Wick flipbook on a quad that turns about Y to face the camera.
shader_type spatial;
{{?godot4}}render_mode unshaded, cull_disabled, depth_draw_never, blend_premul_alpha;
{{?godot3}}render_mode unshaded, cull_disabled, depth_draw_never, blend_mix;

{{?godot4}}{{?srgb_color}}uniform sampler2D sheet : source_color, filter_linear_mipmap, repeat_disable;
{{?godot3}}{{?srgb_color}}uniform sampler2D sheet : hint_albedo;
{{?float_color}}uniform sampler2D sheet;
{{?motion}}uniform sampler2D motion;
uniform float seconds = 0.0;
uniform float brightness = 1.0;
uniform float mip_bias = 0.0;

void vertex() {
{{?godot4}}	mat4 model = MODEL_MATRIX;
{{?godot4}}	mat4 view = VIEW_MATRIX;
{{?godot3}}	mat4 model = WORLD_MATRIX;
{{?godot3}}	mat4 view = INV_CAMERA_MATRIX;
	vec3 right = normalize(vec3(view[0].x, 0.0, view[2].x));
	VERTEX.xy += vec2({{centre_x}}, {{centre_y}});
	MODELVIEW_MATRIX = view * mat4(vec4(right * length(model[0].xyz), 0.0), vec4(0.0, length(model[1].xyz), 0.0, 0.0),
			vec4(-right.z, 0.0, right.x, 0.0), model[3]);
}

// Stays half a texel inside the cell, so that no neighbour bleeds in.
vec2 in_sheet(float cell, vec2 uv, vec2 inset) {
	float row = floor((cell + 0.5) / {{columns}});
	return (vec2(cell - row * {{columns}}, row) + clamp(uv, inset, vec2(1.0) - inset)) / vec2({{columns}}, {{rows}});
}

void fragment() {
	vec2 pixels = vec2({{cell_width}}, {{cell_height}});
	float footprint = max(length(dFdx(UV) * pixels), length(dFdy(UV) * pixels));
	float level = clamp(log2(footprint) + mip_bias, 0.0, {{last_level}});
	vec2 inset = vec2(0.5 * exp2(ceil(level))) / pixels;

	float place = clamp(seconds * {{fps}}, 0.0, {{frames}} - 1.0);
{{?loop}}	place = mod(seconds * {{fps}}, {{frames}});
	float cell = floor(place);
	float next = cell + 1.5 < {{frames}} ? cell + 1.0 : 0.0;
	float share = place - cell;

	vec2 flow = vec2(0.0);
{{?motion}}	flow = (2.0 * textureLod(motion, in_sheet(cell, UV, inset), level).rg - vec2(1.0)) * {{motion_scale}};
	vec4 color = mix(textureLod(sheet, in_sheet(cell, UV - share * flow, inset), level),
			textureLod(sheet, in_sheet(next, UV + (1.0 - share) * flow, inset), level), share);
	// A coarse mipmap reaches the cell's edge, which would show if its texels were wider than the screen's pixels.
	float blur = max(exp2(ceil(level)) - footprint, 0.001);
	vec2 inside = smoothstep(vec2(0.0), vec2(blur), min(UV, vec2(1.0) - UV) * pixels);
	color *= (inside.x * inside.x) * (inside.y * inside.y);

	vec3 light = color.rgb * {{scale}} * brightness;
{{?godot4}}	ALBEDO = light;
{{?godot4}}	ALPHA = color.a;
{{?godot3}}	// There is no premultiplied blend in 3D, but a frame buffer of floats takes a colour above 1.
{{?godot3}}	ALPHA = max(color.a, max(light.r, max(light.g, light.b)) / 1024.0);
{{?godot3}}	ALBEDO = light / max(ALPHA, 0.000001);
}
