using System;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;
using UnityEngine;

namespace Scenewright
{
    /// <summary>The file by which Scenewright finds this editor.</summary>
    static class Descriptor
    {
        public static readonly string Project = Path.GetDirectoryName(Application.dataPath);
        public static readonly string Folder = Path.Combine(Project, "Library", "Scenewright");
        static readonly string FilePath = Path.Combine(Folder, "link.json");
        static readonly uint OwnerOnly = Convert.ToUInt32("600", 8);
        static readonly int ProcessId = System.Diagnostics.Process.GetCurrentProcess().Id;

        public static void Write(Listener listener, string state)
        {
            var bytes = Encoding.UTF8.GetBytes(Json.Write(new Map
            {
                ["protocol"] = Listener.Protocol,
                ["pid"] = ProcessId,
                ["port"] = listener.Port,
                ["token"] = listener.Token,
                ["project"] = Project,
                ["state"] = state,
            }));
            Directory.CreateDirectory(Folder);
            // Private from its first moment: whoever opened it before a chmod could go on reading it.
            if (Application.platform != RuntimePlatform.WindowsEditor) close(creat(NativePath(FilePath), OwnerOnly));
            // In place, because Windows cannot replace a file that is being read. A reader that meets half of it reads again.
            using (var file = new FileStream(FilePath, FileMode.Create, FileAccess.Write, FileShare.ReadWrite))
            {
                if (!KeepToOwner(FilePath) && state == "ready")
                    Debug.LogWarning($"Scenewright could not keep {FilePath} from this computer's other users.");
                file.Write(bytes, 0, bytes.Length);
            }
        }

        public static void Delete() => File.Delete(FilePath);

        // .NET Standard 2.1 cannot set a file's permissions.
        static bool KeepToOwner(string path)
        {
            if (Application.platform != RuntimePlatform.WindowsEditor)
                return chmod(NativePath(path), OwnerOnly) == 0;
            const uint accessList = 4;
            if (!ConvertStringSecurityDescriptorToSecurityDescriptorW($"D:P(A;;FA;;;OW)(A;;FA;;;{WindowsUser() ?? "OW"})", 1, out var rights, IntPtr.Zero)) return false;
            var isSet = SetFileSecurityW(path, accessList, rights);
            LocalFree(rights);
            return isSet;
        }

        // The owner of an elevated Unity's files is Administrators, which a program of the same user is not.
        static string WindowsUser()
        {
            const int tokenUser = 1, longest = 256;
            var processToken = new IntPtr(-4);
            var user = Marshal.AllocHGlobal(longest);
            try
            {
                if (!GetTokenInformation(processToken, tokenUser, user, longest, out var length)) return null;
                if (!ConvertSidToStringSidW(Marshal.ReadIntPtr(user), out var text)) return null;
                var sid = Marshal.PtrToStringUni(text);
                LocalFree(text);
                return sid;
            }
            finally { Marshal.FreeHGlobal(user); }
        }

        static byte[] NativePath(string path) => Encoding.UTF8.GetBytes(path + "\0");

        [DllImport("libc")]
        static extern int creat(byte[] path, uint mode);

        [DllImport("libc")]
        static extern int close(int file);

        [DllImport("libc")]
        static extern int chmod(byte[] path, uint mode);

        [DllImport("advapi32.dll", CharSet = CharSet.Unicode)]
        static extern bool ConvertStringSecurityDescriptorToSecurityDescriptorW(string text, uint revision, out IntPtr rights, IntPtr size);

        [DllImport("advapi32.dll", CharSet = CharSet.Unicode)]
        static extern bool SetFileSecurityW(string path, uint parts, IntPtr rights);

        [DllImport("advapi32.dll")]
        static extern bool GetTokenInformation(IntPtr token, int what, IntPtr buffer, int size, out int length);

        [DllImport("advapi32.dll")]
        static extern bool ConvertSidToStringSidW(IntPtr sid, out IntPtr text);

        [DllImport("kernel32.dll")]
        static extern IntPtr LocalFree(IntPtr memory);
    }
}
