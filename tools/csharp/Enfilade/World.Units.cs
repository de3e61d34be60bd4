// Adding, changing, finding and seeing units.

#nullable enable
using System;
using System.Numerics;
using static Enfilade.Native;

namespace Enfilade
{
    public sealed unsafe partial class World
    {
        public void Spawn(ReadOnlySpan<EnfiladeUnit> units, Span<ulong> ids = default)
        {
            using var world = Borrow();
            fixed (EnfiladeUnit* units_ = units)
            fixed (ulong* ids_ = ids)
                Check(enfilade_spawn(world, units_, Size<EnfiladeUnit>(), Same(units.Length, ids.Length,
                    nameof(ids), true), ids_));
        }

        public ulong Spawn(EnfiladeUnit unit)
        {
            using var world = Borrow();
            ulong result;
            Check(enfilade_spawn(world, &unit, Size<EnfiladeUnit>(), 1, &result));
            return result;
        }

        public UnitTypes AddUnitTypes(string[]? names = null, string[]? catalogs = null)
        {
            using var world = Borrow();
            using var paths = new Texts(catalogs);
            using var wanted = new Texts(names);
            EnfiladeUnitTypes* types;
            Check(enfilade_add_unit_types(world, paths.Pointer, paths.Count, wanted.Pointer, wanted.Count, &types));
            return new UnitTypes(types);
        }

        public void RemoveUnits(ReadOnlySpan<ulong> units)
        {
            using var world = Borrow();
            fixed (ulong* units_ = units)
                Check(enfilade_remove_units(world, units_, (nuint)units.Length));
        }

        public void MoveUnits(ReadOnlySpan<ulong> units, ReadOnlySpan<Vector3> positions)
        {
            using var world = Borrow();
            fixed (ulong* units_ = units)
            fixed (Vector3* positions_ = positions)
                Check(enfilade_move_units(world, units_, (float*)positions_, Same(units.Length,
                    positions.Length, nameof(positions))));
        }

        public void SetVelocities(ReadOnlySpan<ulong> units, ReadOnlySpan<Vector3> velocities)
        {
            using var world = Borrow();
            fixed (ulong* units_ = units)
            fixed (Vector3* velocities_ = velocities)
                Check(enfilade_set_velocities(world, units_, (float*)velocities_, Same(units.Length,
                    velocities.Length, nameof(velocities))));
        }

        public void SetHealths(ReadOnlySpan<ulong> units, ReadOnlySpan<float> healths)
        {
            using var world = Borrow();
            fixed (ulong* units_ = units)
            fixed (float* healths_ = healths)
                Check(enfilade_set_healths(world, units_, healths_, Same(units.Length, healths.Length,
                    nameof(healths))));
        }

        public void SetTeams(ReadOnlySpan<ulong> units, int team)
        {
            using var world = Borrow();
            fixed (ulong* units_ = units)
                Check(enfilade_set_teams(world, units_, (nuint)units.Length, team));
        }

        public void SetSpeeds(ulong unit, EnfiladeSpeeds speeds)
        {
            using var world = Borrow();
            Check(enfilade_set_speeds(world, unit, &speeds, Size<EnfiladeSpeeds>()));
        }

        public int ReadUnits(Span<EnfiladeUnitStatus> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladeUnitStatus* into_ = into)
                Check(enfilade_read_units(world, into_, Size<EnfiladeUnitStatus>(), (nuint)into.Length, &count));
            return (int)count;
        }

        public int ReadUnitPoses(float fraction, Span<EnfiladeUnitPose> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladeUnitPose* into_ = into)
                Check(enfilade_read_unit_poses(world, fraction, into_, Size<EnfiladeUnitPose>(),
                    (nuint)into.Length, &count));
            return (int)count;
        }

        public int ReadUnitEvents(Span<EnfiladeUnitEvent> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladeUnitEvent* into_ = into)
                Check(enfilade_read_unit_events(world, into_, Size<EnfiladeUnitEvent>(), (nuint)into.Length, &count));
            return (int)count;
        }

        public int ReadGroup(string name, Span<ulong> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (byte* name_ = Utf8(name))
            fixed (ulong* into_ = into)
                Check(enfilade_read_group(world, name_, into_, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>False if the unit is gone.</summary>
        public bool TryGetUnit(ulong unit, out EnfiladeUnitStatus status)
        {
            using var world = Borrow();
            EnfiladeUnitStatus found = default;
            int result = enfilade_unit_status(world, unit, &found, Size<EnfiladeUnitStatus>());
            if (result != ENFILADE_ERROR_NO_SUCH_ENTITY) Check(result);
            status = found;
            return result == ENFILADE_OK;
        }

        public EnfiladeBody Body(ulong unit)
        {
            using var world = Borrow();
            EnfiladeBody result;
            Check(enfilade_body(world, unit, &result, Size<EnfiladeBody>()));
            return result;
        }

        public EnfiladeDefences Defences(ulong unit)
        {
            using var world = Borrow();
            EnfiladeDefences result;
            Check(enfilade_defences(world, unit, &result, Size<EnfiladeDefences>()));
            return result;
        }

        public int UnitsWithin(Vector2 centre, float range, Span<ulong> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (ulong* into_ = into)
                Check(enfilade_units_within(world, centre.X, centre.Y, range, into_, (nuint)into.Length, &count));
            return (int)count;
        }

        public int UnitsTouching(Vector2 centre, float range, Span<ulong> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (ulong* into_ = into)
                Check(enfilade_units_touching(world, centre.X, centre.Y, range, into_, (nuint)into.Length, &count));
            return (int)count;
        }

        public ulong NearestUnit(Vector2 centre, float range, uint teams = 0, ulong ignore = 0)
        {
            using var world = Borrow();
            ulong result;
            Check(enfilade_nearest_unit(world, centre.X, centre.Y, range, teams, ignore, &result));
            return result;
        }

        public void SetAlliances(ReadOnlySpan<uint> alliances)
        {
            using var world = Borrow();
            fixed (uint* alliances_ = alliances)
                Check(enfilade_set_alliances(world, alliances_, (nuint)alliances.Length));
        }

        public bool AreAllied(int one, int other)
        {
            using var world = Borrow();
            uint result;
            Check(enfilade_are_allied(world, one, other, &result));
            return result != 0;
        }

        public bool IsUnderFog(int team)
        {
            using var world = Borrow();
            uint result;
            Check(enfilade_is_under_fog(world, team, &result));
            return result != 0;
        }

        public bool Sees(int team, ulong unit)
        {
            using var world = Borrow();
            uint result;
            Check(enfilade_sees(world, team, unit, &result));
            return result != 0;
        }

        public void ReadFog(int team, Vector2 corner, ushort columns, ushort rows, Span<byte> into)
        {
            using var world = Borrow();
            Same(checked(columns * rows), into.Length, nameof(into));
            fixed (byte* into_ = into)
                Check(enfilade_read_fog(world, team, corner.X, corner.Y, columns, rows, into_));
        }
    }

    /// <summary>Kinds of unit whose weapons and munitions one world has.</summary>
    public sealed unsafe class UnitTypes : Owner<EnfiladeUnitTypes>
    {
        internal UnitTypes(EnfiladeUnitTypes* types) : base(types) { }

        private protected override void Free(EnfiladeUnitTypes* types) => enfilade_unit_types_free(types);

        public EnfiladeUnit Get(string name)
        {
            using var types = Borrow();
            EnfiladeUnit result;
            fixed (byte* name_ = Utf8(name))
                Check(enfilade_unit_type(types, name_, &result, Size<EnfiladeUnit>()));
            return result;
        }

        public ulong Class(string name)
        {
            using var types = Borrow();
            ulong result;
            fixed (byte* name_ = Utf8(name))
                Check(enfilade_unit_class(types, name_, &result));
            return result;
        }
    }
}
