# Flakes that swirl on the wind at dusk, and settle
duration: 4
warm_up: 8
particles:
  flakes:
    shape: {type: box, size: [22, 17, 0.5]}
    position: [-2.5, 4, 6]
    rate: 14000
    life: 9
    gravity: [0, 0, -9.81]
    drag: {mean: 9, vary: 2.5}
    air_velocity: {over_time: {0: [0.4, 0, 0], 2: [0.9, 0.1, 0], 5: [0.4, 0, 0]}, loop: true, smooth: true}
    forces:
      - {type: random, strength: 5, size: 1.6}
      - {type: random, strength: 3, interval: 0.3}
    max_step: 0.05
    bounce: {restitution: 0, friction: 1}
    size: {mean: 0.014, vary: 0.01}
    color: {over_life: {0.9: [1, 1, 1], 1: [1, 1, 1, 0]}}
    brightness: 2
    draw: {style: sprite, softness: 0, lit: true}
solids:
  ground: {shape: {type: plane}, color: [0.6, 0.64, 0.7], mottle: 0.22, mottle_size: 0.5}
  fir1: &fir {shape: {type: cone, radius: 0.95, height: 3.6}, position: [2.4, 5, 2], color: [0.02, 0.04, 0.035], mottle: 1, mottle_size: 0.16}
  fir2: {<<: *fir, position: [-3.4, 8, 2.5], scale: 1.3}
  fir3: {<<: *fir, position: [5.6, 10, 2.7], scale: 1.4}
  fir4: {<<: *fir, position: [-1.3, 12, 1.7], scale: 0.9}
  fir5: {<<: *fir, position: [-7, 11, 2.2], scale: 1.15}
lights:
  moon: {type: sun, direction: [0.7, 0.5, -0.45], color: [0.8, 0.88, 1], intensity: 1.3}
camera: {position: [0, -4, 1.3], look_at: [0, 5, 1.9], fov: 36}
render: {background: "#26334a", ambient: [0.1, 0.14, 0.22], shutter: 0.25}
