"""The colour of a triangle at a pixel."""

import math
from typing import Any

from numpy import uint64 as unsigned

from scenewright.render.kernels.jit import inlined, kernel
from scenewright.render.kernels.layout import ADD, BLEND, CUTOUT, ENCODING_STEPS, Band, Frame
from scenewright.render.kernels.sampling import graded, shadowed, texel, transformed

Three = tuple[float, float, float]
_PICKED_ABOVE = 0.2
"""The alpha from which a blended surface is what a pixel shows."""


@inlined
def _cross(a: Three, b: Three) -> Three:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inlined
def _dot(a: Three, b: Three) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def _weighted(weights: Three, a: Three, b: Three, c: Three) -> Three:
    return _dot(weights, (a[0], b[0], c[0])), _dot(weights, (a[1], b[1], c[1])), _dot(weights, (a[2], b[2], c[2]))


@inlined
def _three(values: Any) -> Three:
    return float(values[0]) * 1.0, float(values[1]) * 1.0, float(values[2]) * 1.0


@inlined
def _through(matrix: Any, last_row: int, point: Three) -> Three:
    x, y, z = point
    return transformed(matrix, 0, x, y, z), transformed(matrix, 1, x, y, z), transformed(matrix, last_row, x, y, z)


@inlined
def _light(frame: Frame, item: Any, point: Three, normal: Three) -> Three:
    settings = frame.settings[0]
    red, green, blue = graded(settings.ambient, _dot(normal, _three(settings.up)))
    sun = _dot(normal, _three(settings.to_sun))
    if sun > 0:
        if settings.shadow > 0:
            lift = settings.shadow_texel * 1.5  # Off the surface, which would otherwise shade itself.
            x, y, z = point[0] + normal[0] * lift, point[1] + normal[1] * lift, point[2] + normal[2] * lift
            sun *= 1 - settings.shadow * shadowed(frame, x, y, z)
        red, green, blue = red + settings.sun[0] * sun, green + settings.sun[1] * sun, blue + settings.sun[2] * sun
    for index in range(item.light_count):
        light = frame.lights[item.lights[index]]
        if light.range == 0:
            strength = -_dot(normal, _three(light.direction))
        else:
            way = point[0] - light.position[0], point[1] - light.position[1], point[2] - light.position[2]
            squared = _dot(way, way) + 1e-12
            reach = squared / (light.range * light.range)
            if reach >= 1:
                continue
            closeness = 1 / math.sqrt(squared)
            cone = (_dot(way, _three(light.direction)) * closeness - light.outer) / (light.inner - light.outer)
            strength = -_dot(normal, way) * closeness * (1 - reach) / (1 + 25 * reach) * min(max(cone, 0.0), 1.0)
        if strength > 0:
            red += light.color[0] * strength
            green += light.color[1] * strength
            blue += light.color[2] * strength
    return red, green, blue


@inlined
def shade_span(
    frame: Frame, band: Band, index: int, triangle: int, y: int, start: int, end: int, testing: bool
) -> None:
    """Colour part of a row. When `testing`, only where it is in front; a cut-out then just claims its pixels."""
    item, settings, row = frame.items[index], frame.settings[0], unsigned(y - band.top)
    vertices, corners = frame.triangles[triangle], frame.corners[triangle]
    material = frame.materials[item.first_material + min(vertices[3], item.materials - 1)]
    a = _three(frame.positions[item.first_vertex + vertices[0]])
    b = _three(frame.positions[item.first_vertex + vertices[1]])
    c = _three(frame.positions[item.first_vertex + vertices[2]])
    # In homogeneous coordinates the weights are right in perspective, and for corners behind the camera too.
    at_a, at_b, at_c = _through(item.projection, 3, a), _through(item.projection, 3, b), _through(item.projection, 3, c)
    edge_a, edge_b, edge_c = _cross(at_b, at_c), _cross(at_c, at_a), _cross(at_a, at_b)
    volume = _dot(edge_a, at_a)
    side = 1.0 if volume * item.facing > 0 else -1.0
    us = corners[0, 3] * material.tiling[0], corners[1, 3] * material.tiling[0], corners[2, 3] * material.tiling[0]
    vs = corners[0, 4] * material.tiling[1], corners[1, 4] * material.tiling[1], corners[2, 4] * material.tiling[1]
    uv_area = abs((us[1] - us[0]) * (vs[2] - vs[0]) - (us[2] - us[0]) * (vs[1] - vs[0])) * volume * volume
    normal_a, normal_b, normal_c = _three(corners[0]), _three(corners[1]), _three(corners[2])
    for x in range(start, end):
        column, pixel = unsigned(x), (x + 0.5, y + 0.5, 1.0)
        weights = _dot(edge_a, pixel), _dot(edge_b, pixel), _dot(edge_c, pixel)
        scale = 1 / (weights[0] + weights[1] + weights[2])
        weights = weights[0] * scale, weights[1] * scale, weights[2] * scale
        local = _weighted(weights, a, b, c)
        nearness = 0.0
        if testing and not item.on_screen:
            nearness = transformed(item.projection, 2, local[0], local[1], local[2]) / (volume * scale)
            # What lies flat on a surface, as a decal does, wins.
            if not band.nearness[row, column] <= nearness + abs(nearness) * 2e-6 or nearness > settings.nearest:
                continue
        red, green, blue, alpha = material.color[0], material.color[1], material.color[2], material.color[3]
        u, v = _dot(weights, us) + material.tiling[2], _dot(weights, vs) + material.tiling[3]
        footprint = uv_area * abs(scale * scale * scale)
        if material.texture >= 0:
            sample = texel(frame, material.texture, u, v, footprint)
            red, green, blue, alpha = red * sample[0], green * sample[1], blue * sample[2], alpha * sample[3]
        if testing:
            if material.blending == CUTOUT:
                if alpha >= material.cutoff:
                    band.nearness[row, column] = nearness
                    if band.item.shape[1] > 0:
                        band.item[row, column], band.triangle[row, column] = index, triangle
                continue
            if alpha < 0.004:
                continue
        if material.striped and (x + y) // settings.stripe % 2 == 0:
            red, green, blue = red * 0.78, green * 0.78, blue * 0.78
        if material.lit:
            normal = _weighted(weights, normal_a, normal_b, normal_c)
            turn = item.normals
            normal = _dot(_three(turn[0]), normal), _dot(_three(turn[1]), normal), _dot(_three(turn[2]), normal)
            unit = side / math.sqrt(_dot(normal, normal) + 1e-60)
            normal = normal[0] * unit, normal[1] * unit, normal[2] * unit
            light = _light(frame, item, _through(item.world, 2, local), normal)
            red, green, blue = red * light[0], green * light[1], blue * light[2]
        glow = _three(material.emission)
        if material.emission_texture >= 0:
            sample = texel(frame, material.emission_texture, u, v, footprint)
            glow = glow[0] * sample[0], glow[1] * sample[1], glow[2] * sample[2]
        red, green, blue = red + glow[0], green + glow[1], blue + glow[2]
        color = band.color[row, column]
        if material.blending >= BLEND:
            alpha = min(alpha, 1.0)
            kept = 1.0 if material.blending == ADD else 1 - alpha
            red, green = red * alpha + color[0] * kept, green * alpha + color[1] * kept
            blue = blue * alpha + color[2] * kept
            if alpha > _PICKED_ABOVE:
                band.item[row, column] = index
        color[0], color[1], color[2] = red, green, blue


@kernel
def shade(frame: Frame, band: Band) -> None:
    """Colour each pixel once, by the solid triangle that won it or by the sky."""
    settings, width = frame.settings[0], band.item.shape[1]
    for row in range(band.item.shape[0]):
        items, triangles, x = band.item[row], band.triangle[row], 0
        while x < width:
            start, index, triangle = x, items[x], triangles[x]
            x += 1
            if index >= 0:
                while x < width and triangles[unsigned(x)] == triangle and items[unsigned(x)] == index:
                    x += 1
                shade_span(frame, band, index, triangle, band.top + row, start, x, index < 0)
                continue
            color = band.color[row, unsigned(start)]
            if settings.plain_sky:
                color[0], color[1], color[2] = _three(settings.sky[0])
                continue
            pixel, rays = (start + 0.5, band.top + row + 0.5, 1.0), settings.rays
            ray = _dot(_three(rays[0]), pixel), _dot(_three(rays[1]), pixel), _dot(_three(rays[2]), pixel)
            rise = _dot(ray, _three(settings.up)) / math.sqrt(_dot(ray, ray))
            # The horizon's haze thins slowly upward and ends at once below.
            color[0], color[1], color[2] = graded(settings.sky, 1 - (1 - rise) ** 6 if rise > 0 else max(rise * 20, -1))


@inlined
def _encoded(encoding: Any, value: float) -> Any:
    return encoding[unsigned(min(value, 1.0) * ENCODING_STEPS + 0.5 if value > 0 else 0.0)]


@kernel
def resolve(color: Any, encoding: Any, image: Any) -> None:
    """Turn light into bytes, averaging 2 × 2 samples where there are that many to a pixel."""
    is_averaged = color.shape[0] > image.shape[0]
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            for channel in range(3):
                if is_averaged:
                    total = 2
                    for sample in range(4):
                        total += _encoded(encoding, color[2 * y + (sample >> 1), 2 * x + (sample & 1), channel])
                    image[y, x, channel] = total >> 2
                else:
                    image[y, x, channel] = _encoded(encoding, color[y, x, channel])
