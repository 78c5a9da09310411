"use client";

import { Moon, Sun } from "lucide-react";
import { useSyncExternalStore, type ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { chooseTheme, currentTheme, onThemeChange, type Theme } from "./theme";

export function useTheme(): Theme {
  return useSyncExternalStore(onThemeChange, currentTheme, () => "light");
}

export function ThemeToggle(): ReactNode {
  const other = useTheme() === "dark" ? "light" : "dark";
  return (
    <IconButton
      label={`Use the ${other} theme`}
      icon={other === "dark" ? Moon : Sun}
      onClick={() => chooseTheme(other)}
    />
  );
}
