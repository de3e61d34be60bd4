// The ground, solids, platforms, vines, triggers and traces.

#nullable enable
using System;
using System.Numerics;
using static Enfilade.Native;

namespace Enfilade
{
    public sealed unsafe partial class World
    {
        public void Paint(uint region, ReadOnlySpan<Vector2> points, uint surface, float radius = 0)
        {
            using var world = Borrow();
            fixed (Vector2* points_ = points)
                Check(enfilade_paint(world, region, (float*)points_, (nuint)points.Length, radius, surface));
        }

        public void SetWaterLevel(float? level)
        {
            using var world = Borrow();
            float number = level ?? 0;
            Check(enfilade_set_water_level(world, level == null ? null : &number));
        }

        public void GroundAt(ReadOnlySpan<Vector2> points, Span<float> heights, Span<uint> surfaces = default)
        {
            using var world = Borrow();
            Same(points.Length, heights.Length, nameof(heights), true);
            Same(points.Length, surfaces.Length, nameof(surfaces), true);
            fixed (Vector2* points_ = points)
            fixed (float* heights_ = heights)
            fixed (uint* surfaces_ = surfaces)
                Check(enfilade_ground_at(world, (float*)points_, (nuint)points.Length, heights_, surfaces_));
        }

        public void Trace(ReadOnlySpan<EnfiladeTrace> traces, Span<EnfiladeHit> hits)
        {
            using var world = Borrow();
            fixed (EnfiladeTrace* traces_ = traces)
            fixed (EnfiladeHit* hits_ = hits)
                Check(enfilade_trace(world, traces_, Size<EnfiladeTrace>(), Same(traces.Length, hits.Length,
                    nameof(hits)), hits_, Size<EnfiladeHit>()));
        }

        public void AddSolids(ReadOnlySpan<EnfiladeSolid> solids, Span<ulong> ids = default)
        {
            using var world = Borrow();
            fixed (EnfiladeSolid* solids_ = solids)
            fixed (ulong* ids_ = ids)
                Check(enfilade_add_solids(world, solids_, Size<EnfiladeSolid>(), Same(solids.Length, ids.Length,
                    nameof(ids), true), ids_));
        }

        public void RemoveSolid(ulong solid)
        {
            using var world = Borrow();
            Check(enfilade_remove_solid(world, solid));
        }

        public EnfiladeSolid Solid(ulong solid)
        {
            using var world = Borrow();
            EnfiladeSolid result;
            Check(enfilade_solid(world, solid, &result, Size<EnfiladeSolid>()));
            return result;
        }

        public int ReadSolids(Span<EnfiladeSolid> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladeSolid* into_ = into)
                Check(enfilade_read_solids(world, into_, Size<EnfiladeSolid>(), (nuint)into.Length, &count));
            return (int)count;
        }

        public ulong AddPlatform(EnfiladePlatform platform, ReadOnlySpan<Vector3> path,
            ReadOnlySpan<EnfiladeRumble> rumbles = default)
        {
            using var world = Borrow();
            ulong result;
            fixed (Vector3* path_ = path)
            fixed (EnfiladeRumble* rumbles_ = rumbles)
                Check(enfilade_add_platform(world, &platform, Size<EnfiladePlatform>(), (float*)path_,
                    (nuint)path.Length, rumbles_, Size<EnfiladeRumble>(), (nuint)rumbles.Length, &result));
            return result;
        }

        public void RemovePlatform(ulong platform)
        {
            using var world = Borrow();
            Check(enfilade_remove_platform(world, platform));
        }

        public void SetActive(ulong platform, bool active)
        {
            using var world = Borrow();
            Check(enfilade_set_active(world, platform, active ? 1u : 0u));
        }

        public void SetFrozen(ulong platform, bool frozen)
        {
            using var world = Borrow();
            Check(enfilade_set_frozen(world, platform, frozen ? 1u : 0u));
        }

        public void Toggle(ulong platform)
        {
            using var world = Borrow();
            Check(enfilade_toggle(world, platform));
        }

        public EnfiladePlatformStatus PlatformStatus(ulong platform)
        {
            using var world = Borrow();
            EnfiladePlatformStatus result;
            Check(enfilade_platform_status(world, platform, &result, Size<EnfiladePlatformStatus>()));
            return result;
        }

        public int ReadPlatformPoses(float fraction, Span<EnfiladePlatformPose> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladePlatformPose* into_ = into)
                Check(enfilade_read_platform_poses(world, fraction, into_, Size<EnfiladePlatformPose>(),
                    (nuint)into.Length, &count));
            return (int)count;
        }

        public ulong AddVine(EnfiladeVine vine)
        {
            using var world = Borrow();
            ulong result;
            Check(enfilade_add_vine(world, &vine, Size<EnfiladeVine>(), &result));
            return result;
        }

        public void RemoveVine(ulong vine)
        {
            using var world = Borrow();
            Check(enfilade_remove_vine(world, vine));
        }

        public int ReadVines(Span<ulong> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (ulong* into_ = into)
                Check(enfilade_read_vines(world, into_, (nuint)into.Length, &count));
            return (int)count;
        }

        public int ReadVinePoints(ulong vine, Span<Vector3> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (Vector3* into_ = into)
                Check(enfilade_read_vine_points(world, vine, (float*)into_, (nuint)into.Length, &count));
            return (int)count;
        }

        public ulong AddTrigger(EnfiladeTrigger trigger, string name, ReadOnlySpan<Vector2> points = default,
            string? actions = null)
        {
            using var world = Borrow();
            ulong result;
            fixed (byte* name_ = Utf8(name))
            fixed (Vector2* points_ = points)
            fixed (byte* actions_ = Utf8(actions))
                Check(enfilade_add_trigger(world, &trigger, Size<EnfiladeTrigger>(), name_, (float*)points_,
                    (nuint)points.Length, actions_, &result));
            return result;
        }

        public void RemoveTrigger(ulong trigger)
        {
            using var world = Borrow();
            Check(enfilade_remove_trigger(world, trigger));
        }

        public void SetActions(ulong trigger, string actions)
        {
            using var world = Borrow();
            fixed (byte* actions_ = Utf8(actions))
                Check(enfilade_set_actions(world, trigger, actions_));
        }

        public void Fire(ulong trigger, ulong by = 0)
        {
            using var world = Borrow();
            Check(enfilade_fire(world, trigger, by));
        }

        public ulong Trigger(string name)
        {
            using var world = Borrow();
            ulong result;
            fixed (byte* name_ = Utf8(name))
                Check(enfilade_trigger(world, name_, &result));
            return result;
        }

        public bool IsOccupied(ulong trigger)
        {
            using var world = Borrow();
            uint result;
            Check(enfilade_is_occupied(world, trigger, &result));
            return result != 0;
        }

        public int ReadDeferredActions(Span<EnfiladeDeferredAction> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladeDeferredAction* into_ = into)
                Check(enfilade_read_deferred_actions(world, into_, Size<EnfiladeDeferredAction>(),
                    (nuint)into.Length, &count));
            return (int)count;
        }

        public int ReadSceneryEvents(Span<EnfiladeSceneryEvent> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladeSceneryEvent* into_ = into)
                Check(enfilade_read_scenery_events(world, into_, Size<EnfiladeSceneryEvent>(),
                    (nuint)into.Length, &count));
            return (int)count;
        }
    }
}
