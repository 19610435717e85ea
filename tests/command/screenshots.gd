# Godot 3 draws a flipbook's scene once for each entry of shots.json, through an orthographic camera.
extends SceneTree


func _initialize():
	create_timer(100).connect("timeout", self, "quit")  # after an error
	var file = File.new()
	file.open("res://shots.json", File.READ)
	var job = parse_json(file.get_as_text())
	var view = Viewport.new()
	view.own_world = true
	view.render_target_v_flip = true
	view.render_target_update_mode = Viewport.UPDATE_ALWAYS
	var camera = Camera.new()
	camera.projection = Camera.PROJECTION_ORTHOGONAL
	camera.size = job.height
	camera.translation = Vector3(job.centre[0], job.centre[1], 10)
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	var flipbook = load(job.scene).instance()
	flipbook.speed = 0
	view.add_child(camera)
	view.add_child(flipbook)
	root.add_child(view)
	for shot in job.shots:
		view.size = Vector2(shot.size[0], shot.size[1])
		camera.environment.background_color = Color(shot.grey, shot.grey, shot.grey)
		flipbook.seconds = shot.seconds
		flipbook.material_override.set_shader_param("mip_bias", shot.mip_bias)
		for _frame in 3:
			yield(VisualServer, "frame_post_draw")
		view.get_texture().get_data().save_png("res://" + shot.file)
	quit()
