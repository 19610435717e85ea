# A grinder's sparks, which skip across the floor and burst
duration: 3
warm_up: 1.2
particles:
  sparks:
    shape: {type: sphere, radius: 0.006}
    position: [-1.05, 0, 0.62]
    rate: {mean: 2200, vary: 1200}
    life: {mean: 0.6, vary: 0.5}
    speed: {mean: 4.5, vary: 3}
    direction: [1, -0.1, -0.12]
    spread: {mean: 12, vary: 11}
    gravity: [0, 0, -9.81]
    drag: {mean: 1.2, vary: 0.8}
    bounce: {restitution: {mean: 0.4, vary: 0.25}, friction: {mean: 0.25, vary: 0.2}}
    size: {mean: 0.002, vary: 0.0015}
    color: {over_life: {0: "#ffe8c0", 0.3: "#ffb050", 0.75: "#ff6a18", 1: "#ff280000"}}
    brightness: {over_life: {0: 6, 0.5: 3, 1: 1}, vary_ratio: 0.8}
    draw: {style: streak, length: 0.03, taper: 1}
  # The count rounds to 1 for a few of them, which then burst.
  bursts:
    parent: {system: sparks, at: death}
    count: {mean: 0.3, vary: 0.3}
    life: 0.001
    inherit: 0.7
    size: 0
  stars:
    parent: {system: bursts, at: death}
    count: {mean: 6, vary: 3}
    life: {mean: 0.05, vary: 0.03}
    inherit: 1
    speed: {mean: 1.1, vary: 0.6}
    spread: 180
    size: 0.0012
    color: {over_life: {0: "#ffd090", 1: "#ff6a18"}}
    brightness: 2.5
    draw: {style: streak, length: 0.04}
  glow:
    position: [-1.05, -0.03, 0.62]
    steady: 3
    life: 0.1
    size: {mean: 0.08, vary: 0.04}
    color: "#ffb060"
    draw: {blend: add, softness: 0}
solids:
  floor: {shape: {type: plane}, color: [0.09, 0.085, 0.08], mottle: 0.4, mottle_size: 0.03}
  wheel: {shape: {type: cylinder, radius: 0.12, height: 0.015}, position: [-1.06, 0, 0.752], rotation: [90, 0, 0], color: 0.1, mottle: 0.4, mottle_size: 0.004}
  bar: {shape: {type: box, size: [0.9, 0.05, 0.05]}, position: [-1.51, 0, 0.585], color: 0.12}
lights: {}
camera: {position: [0.6, -2.8, 1], look_at: [0.12, 0, 0.3], fov: 30}
render: {ambient: 0.01, bloom: 0.12, photons: {strength: 40}}
