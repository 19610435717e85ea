# The handles that direct an effect, all at once.
fps: 50
duration: 0.12
time_scale: {over_time: {0: 1, 0.1: 0.7}}
fire:
  voxel_size: 0.05
  velocity_voxel_scale: 2
  bounds: {min: [-0.4, -0.4, 0], max: [0.4, 0.4, 0.8]}
  soot_decay: 2
  masks: {soot_decay: {height: [0, 1]}, buoyancy: {shape: {type: sphere}, softness: 0.3}}
  forces:
    - {type: curve, points: &path [[0, 0, 0.05], [0.1, 0, 0.3], [0, 0.1, 0.6]], orbit: 3}
    - {type: drag, mask: {speed: [0, 2]}}
    - {type: disturbance, strength: 5}
  look: {colors: {ramp: {800: "#2040ff", 1600: "#40ffe0"}}}
  sources:
    wick: {shape: {type: curve, points: *path, thickness: 0.1}, fuel: heptane, power: 30, smoke_color: [0.8, 0.2, 0.1]}
    dust: {shape: {type: sphere, radius: 0.1}, position: [0.2, 0.2, 0.2], fuel: {}, soot: 1, direction: outward, speed: 1}
    legs:
      shape: {type: figure, paint: {material: legs}, shell: 0.1}
      position: [-0.2, -0.2, 0]
      scale: 0.4
      fuel: {}
      soot: 1
      inherit: 1
      divergence: 2
particles:
  water:
    position: [-0.1, 0, 0.3]
    rate: 200
    life: 0.1
    speed: 4
    direction: [1, 0, -2]
    mass: 0.001
    follow_fire: 3
    bounce: {stick: true, run: 0.2}
    feeds_fire: {water: 0.0001, momentum: 1}
    color: [0, 0, 0, 0.5]
    draw: {style: scorch}
  stones:
    position: [0.2, -0.2, 0.3]
    rate: 50
    life: 0.1
    size: 0.15
    spin: 400
    forces: [{type: curve, points: *path, mask: {height: [0, 1]}}]
    draw: {style: mesh}
solids:
  ground: {shape: {type: plane}}
camera: {position: [0, -2, 0.8], look_at: [0, 0, 0.3]}
render: {size: [24, 18], photons: {count: 2000}}
export: {half: false}
