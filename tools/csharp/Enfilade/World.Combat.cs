// Missiles, munitions and weapons.

#nullable enable
using System;
using System.Text;
using static Enfilade.Native;

namespace Enfilade
{
    public sealed unsafe partial class World
    {
        public int Mover(string name)
        {
            using var world = Borrow();
            int result;
            fixed (byte* name_ = Utf8(name))
                Check(enfilade_mover(world, name_, &result));
            return result;
        }

        public string MoverName(int mover)
        {
            using var world = Borrow();
            nuint length;
            Check(enfilade_mover_name(world, mover, null, 0, &length));
            var text = new byte[length + 1];
            fixed (byte* text_ = text)
                Check(enfilade_mover_name(world, mover, text_, length + 1, &length));
            return Encoding.UTF8.GetString(text, 0, (int)length);
        }

        public void Launch(ReadOnlySpan<EnfiladeLaunch> launches, Span<ulong> ids = default)
        {
            using var world = Borrow();
            fixed (EnfiladeLaunch* launches_ = launches)
            fixed (ulong* ids_ = ids)
                Check(enfilade_launch(world, launches_, Size<EnfiladeLaunch>(), Same(launches.Length,
                    ids.Length, nameof(ids), true), ids_));
        }

        public ulong Launch(EnfiladeLaunch launch)
        {
            using var world = Borrow();
            ulong result;
            Check(enfilade_launch(world, &launch, Size<EnfiladeLaunch>(), 1, &result));
            return result;
        }

        public void Retarget(ReadOnlySpan<ulong> missiles, ReadOnlySpan<EnfiladeTarget> targets)
        {
            using var world = Borrow();
            fixed (ulong* missiles_ = missiles)
            fixed (EnfiladeTarget* targets_ = targets)
                Check(enfilade_retarget(world, missiles_, targets_, Same(missiles.Length, targets.Length,
                    nameof(targets))));
        }

        public void RemoveMissiles(ReadOnlySpan<ulong> missiles)
        {
            using var world = Borrow();
            fixed (ulong* missiles_ = missiles)
                Check(enfilade_remove_missiles(world, missiles_, (nuint)missiles.Length));
        }

        public EnfiladeMissileStatus MissileStatus(ulong missile)
        {
            using var world = Borrow();
            EnfiladeMissileStatus result;
            Check(enfilade_missile_status(world, missile, &result, Size<EnfiladeMissileStatus>()));
            return result;
        }

        public int ReadMissiles(Span<EnfiladeMissileStatus> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladeMissileStatus* into_ = into)
                Check(enfilade_read_missiles(world, into_, Size<EnfiladeMissileStatus>(), (nuint)into.Length, &count));
            return (int)count;
        }

        public int ReadMissilePoses(float fraction, Span<EnfiladeMissilePose> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladeMissilePose* into_ = into)
                Check(enfilade_read_missile_poses(world, fraction, into_, Size<EnfiladeMissilePose>(),
                    (nuint)into.Length, &count));
            return (int)count;
        }

        public int ReadEvents(Span<EnfiladeEvent> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladeEvent* into_ = into)
                Check(enfilade_read_events(world, into_, Size<EnfiladeEvent>(), (nuint)into.Length, &count));
            return (int)count;
        }

        public int ReadDamage(Span<EnfiladeDamage> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladeDamage* into_ = into)
                Check(enfilade_read_damage(world, into_, Size<EnfiladeDamage>(), (nuint)into.Length, &count));
            return (int)count;
        }

        public int ReadStrikes(Span<EnfiladeStrike> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladeStrike* into_ = into)
                Check(enfilade_read_strikes(world, into_, Size<EnfiladeStrike>(), (nuint)into.Length, &count));
            return (int)count;
        }

        public int AddMunition(EnfiladeMunition munition)
        {
            using var world = Borrow();
            int result;
            Check(enfilade_add_munition(world, &munition, Size<EnfiladeMunition>(), &result));
            return result;
        }

        public int AddWeapon(EnfiladeWeapon weapon, ReadOnlySpan<int> movers = default)
        {
            using var world = Borrow();
            int result;
            fixed (int* movers_ = movers)
                Check(enfilade_add_weapon(world, &weapon, Size<EnfiladeWeapon>(), movers_, (nuint)movers.Length,
                    &result));
            return result;
        }

        public void Arm(ReadOnlySpan<ulong> units, ReadOnlySpan<int> weapons)
        {
            using var world = Borrow();
            fixed (ulong* units_ = units)
            fixed (int* weapons_ = weapons)
                Check(enfilade_arm(world, units_, (nuint)units.Length, weapons_, (nuint)weapons.Length));
        }

        public void SetWeapons(ReadOnlySpan<ulong> units, int weapon)
        {
            using var world = Borrow();
            fixed (ulong* units_ = units)
                Check(enfilade_set_weapons(world, units_, (nuint)units.Length, weapon));
        }

        public void SetStance(ReadOnlySpan<ulong> units, uint stance)
        {
            using var world = Borrow();
            fixed (ulong* units_ = units)
                Check(enfilade_set_stance(world, units_, (nuint)units.Length, stance));
        }

        public void Attack(ReadOnlySpan<ulong> units, ulong target)
        {
            using var world = Borrow();
            fixed (ulong* units_ = units)
                Check(enfilade_attack(world, units_, (nuint)units.Length, target));
        }

        public EnfiladeWeaponStatus WeaponStatus(ulong unit, uint place)
        {
            using var world = Borrow();
            EnfiladeWeaponStatus result;
            Check(enfilade_weapon_status(world, unit, place, &result, Size<EnfiladeWeaponStatus>()));
            return result;
        }
    }
}
